/* A job's books: what its results add to, and what becomes of it when its device fails. */
#include "base/clock.h"
#include "base/number.h"
#include "engine/engine.h"

bool job_add(job *into, span part, uint64_t rank) {
  if (!array_reserve(&into->ranks, 1) || !array_push(&into->work.spans, part))
    return false;
  guess_block_retain(part.block);
  return array_push(&into->ranks, rank);
}

void job_free(job *done) {
  batch_free(&done->work);
  free(done->ranks.items);
  *done = (job){};
}

void ticket_free(ticket *done) {
  free(done->entries.items);
  free(done);
}

void job_register(cost_class *class, job *filled) {
  if (!filled->ticket)
    return;
  const feed *source = &class->feed;
  filled->ticket->outstanding = 1;
  filled->ticket->found_done = source->round && source->after_found ? 0 : source->found_taken;
  if (class->oldest_ticket)
    class->newest_ticket->next = filled->ticket;
  else
    class->oldest_ticket = filled->ticket;
  class->newest_ticket = filled->ticket;
}

static void pass_milestones(cost_class *class) {
  while (class->oldest_ticket && class->oldest_ticket->outstanding == 0) {
    ticket *done = class->oldest_ticket;
    for (size_t i = 0; i < done->entries.count; i++) {
      const ticket_entry *entry = &done->entries.items[i];
      entry->target->done = entry->reached;
      entry->target->done.guesses -= smaller(entry->reached.guesses, entry->target->rejected);
      class->committed = entry->reached.position;
    }
    class->found_done = larger(class->found_done, done->found_done);
    class->oldest_ticket = done->next;
    ticket_free(done);
  }
}

void job_settle(run *r, cost_class *class, station *at, job *done) {
  const batch *work = &done->work;
  for (size_t i = 0; i < work->spans.count; i++) {
    const span *part = &work->spans.items[i];
    target_state *owner = &r->targets[part->target->id];
    owner->tested += part->count - part->rejected;
    owner->rejected = (uint32_t)smaller((uint64_t)owner->rejected + part->rejected, UINT32_MAX);
    owner->testers |= station_bit(at);
    owner->last_tester = (uint16_t)at->index;
  }
  for (size_t i = 0; i < work->matches.count; i++)
    hits_add_match(r, at, done, &work->matches.items[i]);
  if (work->spans.count > 0) {
    at->used = true;
    class->evaluations += work->evaluations;
    r->evaluations += work->evaluations;
    r->last_result = clock_now();
  }
  /* A hit that could not be kept for want of memory must be found again. */
  if (done->ticket && !r->failed)
    done->ticket->outstanding--;
  done->ticket = nullptr;
  pass_milestones(class);
}

void job_return(run *r, cost_class *class, job *undone) {
  job *kept = malloc(sizeof *kept);
  if (!kept) {
    run_fail_memory(r);
    return;
  }
  *kept = *undone;
  *undone = (job){};
  job **end = &class->returned;
  while (*end)
    end = &(*end)->next;
  *end = kept;
}

bool job_take_returned(cost_class *class, batch_shape shape, job *into) {
  job *from = class->returned;
  into->ticket = from->ticket;
  into->ticket->outstanding++;
  for (uint64_t room = shape.pairs; room > 0 && from->spans_taken < from->work.spans.count;) {
    span *rest = &from->work.spans.items[from->spans_taken];
    uint64_t *rank = &from->ranks.items[from->spans_taken];
    const uint32_t count = (uint32_t)smaller(rest->count, round_up(room, shape.guess_step));
    if (!job_add(into,
                 (span){.target = rest->target, .block = rest->block, .first = rest->first, .count = count},
                 *rank))
      return false;
    room -= smaller(room, round_up(count, shape.guess_step));
    *rank += count;
    rest->first += count;
    rest->count -= count;
    from->spans_taken += rest->count == 0;
  }
  if (from->spans_taken == from->work.spans.count) {
    from->ticket->outstanding--;
    class->returned = from->next;
    job_free(from);
    free(from);
  }
  return true;
}

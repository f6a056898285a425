/* Filling batches from a class: rounds of guesses, cut into spans. */
#include "base/error.h"
#include "base/number.h"
#include "engine/engine.h"

#define MOST_GUESSES_A_ROUND (1U << 30)

/* A sliced algorithm drops repeats, which leaves a round's last step partly empty. So a round has this many
 * steps, unless it would then last longer than this. */
#define SLICED_STEPS 16
#define SLICED_ROUND_SECONDS 0.5

/* See has_made_enough. */
#define ENOUGH_GUESSES (1U << 20)
#define ENOUGH_TEXT (32 * MIB)
#define DEVICE_GUESSES_FOR_ONE 16 /* that the host makes */

/* Milestones with no guesses take none of a batch's room, but they do take memory. */
#define MOST_BARE_MILESTONES 65536

static int compare_starts(const void *a, const void *b) {
  const target_state *x = *(target_state *const *)a, *y = *(target_state *const *)b;
  const int later = position_before(y->done.position, x->done.position) -
                    position_before(x->done.position, y->done.position);
  return later ? later : (x > y) - (x < y);
}

static bool open_cursor(run *r, cost_class *class, guess_position start, brine_error *error) {
  feed *source = &class->feed;
  const bool fast = class->algorithm->keeps_masks, peppered = r->pepper.before + r->pepper.after > 0;
  if (source->cursor)
    guess_cursor_close(source->cursor);
  source->reached = start;
  const cursor_options options = {.start = start,
                                  .keep_masks = !peppered,
                                  .keep_words = !peppered,
                                  .distinct = !fast,
                                  .join_stages = fast};
  source->cursor = guess_cursor_open(r->plan, options, error);
  return source->cursor;
}

bool feed_open(run *r, cost_class *class, brine_error *error) {
  feed *source = &class->feed;
  source->count = class->target_count;
  source->order = calloc(source->count, sizeof *source->order);
  if (!source->order)
    return fail_memory(error);
  bool resumed = false;
  for (size_t i = 0; i < source->count; i++) {
    source->order[i] = &class->targets[i];
    resumed |= position_before((guess_position){}, class->targets[i].done.position);
  }
  if (resumed)
    qsort(source->order, source->count, sizeof *source->order, compare_starts);
  class->committed = source->order[0]->done.position;
  return open_cursor(r, class, source->order[0]->done.position, error);
}

static void end_block(feed *source) {
  guess_block_release(source->block);
  source->block = nullptr;
  source->offset = 0;
}

static void end_target(feed *source) {
  end_block(source);
  source->at++;
}

static void end_round(feed *source) {
  drafts_end(&source->personal);
  guess_block_release(source->round);
  source->round = nullptr;
}

void feed_close(feed *source) {
  end_target(source);
  end_round(source);
  if (source->cursor)
    guess_cursor_close(source->cursor);
  source->cursor = nullptr;
}

/* Lets in the targets whose earlier progress the cursor has reached, and drops those that are found. */
static void update_active(feed *source) {
  while (source->active < source->count &&
         (source->order[source->active]->live == 0 ||
          !position_before(source->reached, source->order[source->active]->done.position)))
    source->active++;
  size_t kept = source->active;
  for (size_t i = source->active; i-- > source->first;)
    if (source->order[i]->live > 0)
      source->order[--kept] = source->order[i];
  source->first = kept;
}

static guess_block *copy_new_passwords(run *r, feed *source, uint64_t most) {
  guess_block *offered = guess_block_new(BRINE_ORIGIN_REUSED);
  pthread_mutex_lock(&r->lock);
  while (offered && source->found_taken < r->found->count && offered->count < most) {
    if (!guess_block_add(offered, guess_block_text(r->found, (uint32_t)source->found_taken++))) {
      guess_block_release(offered);
      offered = nullptr;
    }
  }
  pthread_mutex_unlock(&r->lock);
  return offered;
}

/* Passwords found elsewhere take every other round at most, so that they cannot crowd out the plan. */
static bool try_found_round(run *r, feed *source, uint64_t most) {
  if (!guess_plan_is_built_in(r->plan) || (source->after_found && !source->plan_ended))
    return true;
  guess_block *offered = copy_new_passwords(r, source, most);
  if (!offered)
    return false;
  const bool any = offered->count > 0;
  if (any) {
    source->round = guess_cursor_offer(source->cursor, offered);
    source->round_end = source->count;
  }
  guess_block_release(offered);
  return !any || source->round;
}

static feed_status plan_round(run *r, cost_class *class, uint32_t most, brine_error *error) {
  feed *source = &class->feed;
  if (source->plan_ended)
    return FEED_DRY;
  const guess_position limit =
      source->active < source->count ? source->order[source->active]->done.position : GUESS_END;
  source->round_end = source->active;
  switch (guess_cursor_next(source->cursor, most, limit, &source->round, error)) {
  case CURSOR_BLOCK:
    source->reached = source->round->end;
    source->ran_short = source->round->count < smaller(most, BLOCK_MOST_GUESSES);
    return FEED_MORE;
  case CURSOR_END:
    source->plan_ended = true;
    return guess_plan_is_built_in(r->plan) ? FEED_MORE : FEED_DRY;
  case CURSOR_AHEAD:
    return FEED_AHEAD;
  default:
    return FEED_FAILED;
  }
}

static uint32_t round_size(batch_shape shape, size_t targets) {
  uint64_t share = smaller(shape.pairs / targets, MOST_GUESSES_A_ROUND);
  const uint64_t affordable = (uint64_t)(shape.rate * SLICED_ROUND_SECONDS) / targets;
  if (shape.guess_step > 1)
    share = larger(share, smaller(affordable, (uint64_t)SLICED_STEPS * shape.guess_step));
  return (uint32_t)larger(share - share % shape.guess_step, shape.guess_step);
}

/* FEED_MORE with no round means: ask again. */
static feed_status begin_round(run *r, cost_class *class, batch_shape shape, brine_error *error) {
  feed *source = &class->feed;
  update_active(source);
  if (source->first == source->count)
    return FEED_DRY;
  if (source->first == source->active && !source->plan_ended)
    return open_cursor(r, class, source->order[source->active]->done.position, error) ? FEED_MORE
                                                                                      : FEED_FAILED;

  const uint32_t most = round_size(shape, larger(1, source->active - source->first));
  source->at = source->first;
  bool enough_memory = try_found_round(r, source, most);
  source->after_found = source->round;
  const feed_status status = enough_memory && !source->round ? plan_round(r, class, most, error) : FEED_MORE;
  if (source->round && !source->round->personal) {
    source->round = pepper_block(&r->pepper, source->round);
    enough_memory = source->round;
  }
  return enough_memory || fail_memory(error) ? status : FEED_FAILED;
}

/* The first guess from `index` on that the owner has already had, or the block's count. */
static uint32_t next_repeat(const guess_block *block, uint32_t owner, uint32_t index) {
  size_t low = 0, high = block->repeats.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    const guess_repeat at = block->repeats.items[middle];
    if (at.owner < owner || (at.owner == owner && at.index < index))
      low = middle + 1;
    else
      high = middle;
  }
  return low < block->repeats.count && block->repeats.items[low].owner == owner
             ? block->repeats.items[low].index
             : block->count;
}

/* A job that is being filled. */
typedef struct {
  batch_shape shape;
  uint64_t room;               /* pairs */
  uint64_t guesses_made, text; /* of its new blocks, but for masks */
} tally;

static void count_block(tally *so_far, const guess_block *made) {
  if (!made || made->mask)
    return;
  const bool on_device = so_far->shape.applies_rules && guess_block_is_ruled(made);
  so_far->guesses_made += on_device ? made->count / DEVICE_GUESSES_FOR_ONE : made->count;
  so_far->text += on_device ? made->text.count : made->count * guess_block_likely_size(made);
}

/* On few salts a sliced algorithm is far faster than guesses are made, and a full batch would take seconds to
 * begin and gigabytes to hold. */
static bool has_made_enough(const tally *so_far) {
  return so_far->shape.guess_step > 1 &&
         (so_far->guesses_made >= ENOUGH_GUESSES || so_far->text >= ENOUGH_TEXT);
}

/* Gives the round's current target its next span. */
static bool add_span(run *r, feed *source, tally *so_far, job *into) {
  const uint32_t step = so_far->shape.guess_step;
  target_state *owner = source->order[source->at];
  if (owner->live == 0) {
    end_target(source);
    return true;
  }
  if (!source->block && source->round->personal)
    count_block(so_far, source->block = drafts_take(r, source, so_far->shape.pairs));
  else if (!source->block)
    source->block = guess_block_retain(source->round);
  if (!source->block)
    return false;

  const uint32_t stop = next_repeat(source->block, owner->shared.id, source->offset);
  const uint32_t count = (uint32_t)smaller(stop - source->offset, round_up(so_far->room, step));
  const span part = {
      .target = &owner->shared, .block = source->block, .first = source->offset, .count = count};
  if (count > 0 && !job_add(into, part, owner->issued))
    return false;
  owner->issued += count;
  so_far->room -= smaller(so_far->room, round_up(count, step));
  source->offset += count;
  source->offset += source->offset == stop;
  if (source->offset < source->block->count)
    return true;

  if (source->round->personal && source->personal.target_has_more) {
    end_block(source);
    return true;
  }
  end_target(source);
  return source->after_found ||
         array_push(&into->ticket->entries, (ticket_entry){owner, {source->round->end, owner->issued}});
}

/* Whether to run what there is, rather than begin another round. */
static bool enough_for_now(const run *r, const feed *source, const tally *so_far) {
  const batch_shape shape = so_far->shape;
  /* A sliced algorithm pays for each block of guesses that a batch touches. */
  if (has_made_enough(so_far) || (shape.guess_step > 1 && so_far->room < shape.pairs / 2))
    return true;
  /* Waiting on a pipe with guesses in hand could leave them untested. */
  return so_far->room < shape.pairs && source->ran_short && guess_plan_depth(r->plan, GUESS_END) < 0;
}

/* An empty round is gone through only if it ends a long skip, which a later run should not repeat. */
static bool is_worth_a_round(const guess_block *round) {
  return round->count > 0 || round->personal ||
         (round->begin.stage == round->end.stage && round->begin.offset < round->end.offset);
}

/* All at once, since growing by steps touches three times the memory. */
static bool reserve_spans(const feed *source, batch_shape shape, job *into) {
  const size_t spans = smaller(source->count - source->first, shape.pairs / shape.guess_step) + 1;
  into->ticket = calloc(1, sizeof *into->ticket);
  return into->ticket && array_reserve(&into->ticket->entries, spans) &&
         array_reserve(&into->work.spans, spans) && array_reserve(&into->ranks, spans);
}

feed_status feed_fill(run *r, cost_class *class, batch_shape shape, job *into, brine_error *error) {
  feed *source = &class->feed;
  bool enough_memory = reserve_spans(source, shape, into);
  for (tally so_far = {.shape = shape, .room = shape.pairs};
       enough_memory && so_far.room > 0 && !r->stopping;) {
    if (into->ticket->entries.count > shape.pairs + MOST_BARE_MILESTONES)
      break;
    if (!source->round) {
      if (enough_for_now(r, source, &so_far))
        break;
      const guess_position before = source->reached;
      const feed_status status = begin_round(r, class, shape, error);
      if (status != FEED_MORE)
        return status;
      count_block(&so_far, source->round);
      if (source->round && !is_worth_a_round(source->round)) {
        end_round(source);
        /* A pipe is silent, so the worker may be of more use elsewhere. */
        if (!source->after_found && !position_before(before, source->reached))
          break;
      }
    } else if (source->at == source->round_end) {
      end_round(source);
    } else if (source->round->personal && has_made_enough(&so_far)) {
      break;
    } else {
      enough_memory = add_span(r, source, &so_far, into);
    }
  }
  return enough_memory || fail_memory(error) ? FEED_MORE : FEED_FAILED;
}

/* A personal round's blocks, made a little ahead of the feed so that several threads can share the work. */
#include "base/number.h"
#include "engine/engine.h"

#define MOST_PEOPLE_A_BLOCK 64

/* How far ahead, and how much of that one thread takes at a time. */
#define MOST_GUESSES_AHEAD (1U << 20)
#define MOST_PEOPLE_AHEAD 8192
#define PARTS 64

static bool add_line(byte_array *text, const char *line) {
  return !line || (byte_array_append(text, bytes_of(line)) && array_push(text, '\n'));
}

static bool has_more_people(const draft_list *list, const target_state *owner) {
  return list->account != NO_ACCOUNT || list->member < owner->shared.mark_count;
}

static void turn_to(draft_list *list, size_t at) {
  list->at = at;
  list->member = 0;
  list->account = NO_ACCOUNT;
}

/* Lists the next accounts of a target, and adds their number to `people`. */
static bool add_draft(const run *r, draft_list *list, const target_state *owner, size_t *people) {
  const size_t start = list->people.count;
  for (size_t i = 0; i < MOST_PEOPLE_A_BLOCK && has_more_people(list, owner); i++, ++*people) {
    if (list->account == NO_ACCOUNT)
      list->account = r->first_account[members_of(r, owner)[list->member++]];
    const account *person = &r->db->accounts.items[list->account];
    if (!add_line(&list->people, person->name) || !add_line(&list->people, person->about))
      return false;
    list->account = r->next_account[list->account];
  }
  return array_push(&list->drafts, (draft){.at = list->at,
                                           .people_start = start,
                                           .people_size = list->people.count - start,
                                           .is_last = !has_more_people(list, owner)});
}

static void make_part(void *context, size_t part) {
  const feed *source = context;
  const draft_list *list = &source->personal;
  for (size_t i = part; i < list->drafts.count; i += PARTS) {
    draft *each = &list->drafts.items[i];
    const bytes people = {byte_array_view(&list->people).data + each->people_start, each->people_size};
    each->block = guess_cursor_draft(source->cursor, source->round, people);
  }
}

static bool make_drafts(run *r, feed *source, uint64_t pairs) {
  draft_list *list = &source->personal;
  if (list->drafts.count == 0 || list->at != source->at)
    turn_to(list, source->at);
  list->drafts.count = list->taken = list->people.count = 0;

  const double each =
      guess_plan_depth(r->plan, source->round->end) - guess_plan_depth(r->plan, source->round->begin);
  const uint64_t wanted =
      clamp(smaller(pairs, MOST_GUESSES_AHEAD) / larger(1, (uint64_t)each), 1, MOST_PEOPLE_AHEAD);
  for (size_t people = 0; people < wanted && list->at < source->round_end;) {
    const target_state *owner = source->order[list->at];
    if (!add_draft(r, list, owner, &people))
      return false;
    if (!has_more_people(list, owner))
      turn_to(list, list->at + 1);
  }
  chores_share(r, make_part, source, smaller(list->drafts.count, PARTS));
  return true;
}

guess_block *drafts_take(run *r, feed *source, uint64_t pairs) {
  draft_list *list = &source->personal;
  while (list->taken < list->drafts.count && list->drafts.items[list->taken].at < source->at)
    guess_block_release(list->drafts.items[list->taken++].block);
  if (list->taken == list->drafts.count && !make_drafts(r, source, pairs))
    return nullptr;
  const draft *next = &list->drafts.items[list->taken++];
  list->target_has_more = !next->is_last;
  if (next->block && guess_cursor_sift(source->cursor, next->block, source->order[source->at]->shared.id))
    return pepper_block(&r->pepper, next->block);
  guess_block_release(next->block);
  return nullptr;
}

void drafts_end(draft_list *list) {
  while (list->taken < list->drafts.count)
    guess_block_release(list->drafts.items[list->taken++].block);
  free(list->drafts.items);
  free(list->people.items);
  *list = (draft_list){};
}

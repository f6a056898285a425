#include "guess/walk.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/number.h"

#include <stdckdint.h>

/* A pipe gets a while to send a block's first guess, and less for each further line, so that a slow
 * one hands over what it has. */
#define FIRST_PATIENCE_MS 20
#define FURTHER_PATIENCE_MS 2
#define MOST_SECONDS_ON_PIPE 0.2

static uint64_t first_place(const plan_walk *walk, uint32_t stage_index) {
  return stage_index == walk->at.stage ? walk->at.offset / walk_stage(walk)->how.per_word : 0;
}

static pipe_seat **seat_for(const plan_walk *walk, const stage *reading) {
  return &walk->seats[reading->words - walk->plan->wordlists.items];
}

bool walk_start(plan_walk *walk, guess_plan *plan, guess_position start) {
  *walk = (plan_walk){.plan = plan, .at = start, .into = plan_filling(plan)};
  walk->seats = calloc(plan->wordlists.count + 1, sizeof *walk->seats);
  if (!walk->seats)
    return false;
  for (uint32_t i = start.stage; i < plan->stages.count; i++) {
    const stage *each = &plan->stages.items[i];
    if (each->words && each->words->pipe &&
        !(*seat_for(walk, each) = pipe_join(each->words->pipe, word_reader_lead_in(first_place(walk, i)))))
      return false;
  }
  return true;
}

void walk_end(plan_walk *walk) {
  for (size_t i = 0; walk->seats && i < walk->plan->wordlists.count; i++)
    pipe_leave(walk->seats[i]);
  free(walk->seats);
  word_reader_end(&walk->reader);
  filling_free(&walk->into);
}

/* The offset at which the limit cuts the present stage. */
static uint64_t cut(const plan_walk *walk, guess_position limit) {
  return limit.stage == walk->at.stage ? limit.offset : UINT64_MAX;
}

static lines_status end_stage(plan_walk *walk, guess_position limit) {
  if (limit.stage == walk->at.stage) {
    walk->at = limit;
    return LINES_END;
  }
  const stage *ended = walk_stage(walk);
  if (ended->words) {
    pipe_leave(*seat_for(walk, ended));
    *seat_for(walk, ended) = nullptr;
  }
  word_reader_end(&walk->reader);
  walk->at = (guess_position){walk->at.stage + 1, 0};
  return LINES_END;
}

static lines_status refuse(const plan_walk *walk, brine_error *error) {
  const wordlist *words = walk_stage(walk)->words;
  if (words && words->path)
    error_set(error, "%s: %s", words->path, walk->into.problem);
  else
    error_set(error, "%s", walk->into.problem);
  return LINES_FAILED;
}

static lines_status next_word(plan_walk *walk, double deadline, brine_error *error) {
  word_reader *reader = &walk->reader;
  const bool has_guesses = walk->into.block->count > 0;
  if (reader->seat && reader->lines.size == 0 && clock_now() > deadline)
    return LINES_LATER;
  return word_reader_next(reader, has_guesses ? FURTHER_PATIENCE_MS : FIRST_PATIENCE_MS, error);
}

static bool takes_words_as_they_are(const recipe *how, const filling *into) {
  return !how->rules && how->mask_count == 0 && filling_takes_any_length(into) && !into->keeps_numbers &&
         !into->counts_only;
}

/* Adds whole words in bulk, with all of their variants. False if memory ran out. */
static bool copy_words(plan_walk *walk, uint64_t stop) {
  guess_block *block = walk->into.block;
  const uint64_t per_word = walk_stage(walk)->how.per_word;
  const copy_limits most = {.stop = (stop - 1) / per_word,
                            .words = (uint32_t)((walk->into.most - block->count) / per_word),
                            .word_size = block->how ? RULE_MAX_RESULT : GUESS_MAX_SIZE};
  const size_t had = block->offsets.count;
  if (!word_reader_copy(&walk->reader, most, block))
    return false;
  block->count += (uint32_t)((block->offsets.count - had) * per_word);
  if (block->offsets.count > had)
    walk->at.offset = (walk->reader.place + 1) * per_word;
  return true;
}

static lines_status fill_with_words(plan_walk *walk, guess_position limit, brine_error *error) {
  const stage *now = walk_stage(walk);
  word_reader *reader = &walk->reader;
  filling *into = &walk->into;
  if (!reader->list)
    word_reader_start(reader, now->words, *seat_for(walk, now), first_place(walk, walk->at.stage));
  const uint64_t stop = cut(walk, limit), per_word = now->how.per_word;
  const double deadline = reader->seat ? clock_now() + MOST_SECONDS_ON_PIPE : 0;
  const bool copies = takes_words_as_they_are(&now->how, into);

  while (walk->at.offset < stop) {
    if (filling_is_full(into))
      return LINES_GOT;
    const uint32_t had = into->block->count;
    if ((copies || into->block->how) && !walk->has_word && !copy_words(walk, stop))
      return lines_out_of_memory(error);
    if (into->block->count > had)
      continue;
    const lines_status status = walk->has_word ? LINES_GOT : next_word(walk, deadline, error);
    if (status != LINES_GOT)
      return status == LINES_END ? end_stage(walk, limit) : status;
    uint64_t end;
    if (ckd_mul(&end, reader->place + 1, per_word) || end == UINT64_MAX) {
      into->problem = "the keyspace overflows: with these rules and masks it nears 2^64 guesses";
      return refuse(walk, error);
    }
    const uint64_t base = into->number_base = end - per_word;
    uint64_t next = larger(walk->at.offset, base) - base;
    if (base < stop && !recipe_apply(&now->how, reader->word, &next, smaller(end, stop) - base, into))
      return refuse(walk, error);
    walk->has_word = next < per_word;
    walk->at.offset = smaller(walk->has_word ? base + next : end, stop);
  }
  return LINES_END;
}

/* Ends the stage if its mask is used up. */
static lines_status after_mask(plan_walk *walk, guess_position limit) {
  const bool ended = walk->at.offset >= smaller(walk_stage(walk)->how.per_word, cut(walk, limit));
  return ended ? end_stage(walk, limit) : LINES_GOT;
}

lines_status walk_fill(plan_walk *walk, guess_position limit, brine_error *error) {
  const stage *now = walk_stage(walk);
  if (now->kind == STAGE_WORDS)
    return fill_with_words(walk, limit, error);
  if (now->kind == STAGE_PERSONAL)
    return end_stage(walk, limit);
  walk->into.number_base = 0;
  const uint64_t end = smaller(now->how.per_word, cut(walk, limit));
  if (!recipe_apply(&now->how, bytes_of(""), &walk->at.offset, end, &walk->into))
    return refuse(walk, error);
  return after_mask(walk, limit);
}

lines_status walk_take_mask(plan_walk *walk, guess_position limit, brine_error *error) {
  const recipe *how = &walk_stage(walk)->how;
  guess_block *block = walk->into.block;
  block->mask = mask_share(how->masks);
  if (!block->mask)
    return lines_out_of_memory(error);
  const uint64_t end = clamp(how->per_word, walk->at.offset, cut(walk, limit));
  block->mask_first = walk->at.offset;
  block->count = (uint32_t)smaller(walk->into.most, end - walk->at.offset);
  walk->at.offset += block->count;
  return after_mask(walk, limit);
}

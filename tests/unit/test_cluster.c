/* The parts of brine-mpi that need no MPI: who gets which card and core, and batches as messages. */
#include "unit.h"

#include "base/number.h"
#include "parcel.h"
#include "scheme/prepare.h"
#include "share.h"

/* A rank on `host` with cores from `first_core` on. `cards` has a letter for each one's UUID; '?' is none. */
static offer offer_of(const char *host, size_t first_core, uint32_t cores, const char *cards) {
  offer made = {.device_count = 1, .devices[0].traits.threads = cores};
  snprintf(made.host, sizeof made.host, "%s", host);
  for (size_t core = first_core; core < first_core + cores; core++)
    CPU_SET(core, &made.cores);
  for (size_t i = 0; cards[i]; i++) {
    offered_device *entry = &made.devices[made.device_count++];
    snprintf(entry->name, sizeof entry->name, "cuda:%zu", i);
    entry->uuid[0] = cards[i] == '?' ? 0 : (uint8_t)cards[i];
  }
  return made;
}

/* For each rank: its threads, "/" and the ranks that share its memory, then the sharers of each card. */
static void assert_shares(offer *offers, size_t count, bool divide_cores, const char *expected) {
  char text[256], *end = text;
  assert_true(share_hosts(offers, count, divide_cores));
  for (const offer *each = offers; each < offers + count; each++) {
    end += sprintf(end, "[%u/%u", each->devices[0].share.threads, each->devices[0].share.sharers);
    for (size_t i = 1; i < each->device_count; i++)
      end += sprintf(end, " %u", each->devices[i].share.sharers);
    end += sprintf(end, "]");
  }
  assert_string_equal(text, expected);
}

static void ranks_that_see_a_whole_host_divide_it(void **state) {
  (void)state;
  offer ranks[] = {offer_of("a", 0, 9, "ABC"), offer_of("b", 0, 9, "??"), offer_of("a", 0, 9, "ABC"),
                   offer_of("b", 0, 9, "??"), offer_of("c", 0, 9, "??")};
  assert_shares(ranks, COUNT_OF(ranks), true, "[5/2 1 0 1][5/2 1 0][4/2 0 1 0][4/2 0 1][9/1 1 1]");
  assert_shares(ranks, COUNT_OF(ranks), false, "[9/2 1 0 1][9/2 1 0][9/2 0 1 0][9/2 0 1][9/1 1 1]");
}

static void ranks_that_slurm_has_confined_keep_what_they_see(void **state) {
  (void)state;
  offer ranks[] = {offer_of("a", 0, 4, "AB"), offer_of("a", 4, 4, "CD"), offer_of("a", 8, 2, "")};
  assert_shares(ranks, COUNT_OF(ranks), true, "[4/3 1 1][4/3 1 1][2/3]");
  offer without_uuids[] = {offer_of("a", 0, 1, "?"), offer_of("a", 1, 1, "?")};
  for (size_t i = 0; i < COUNT_OF(without_uuids); i++)
    without_uuids[i].devices[1].pci_place = pci_place(0, 1 + i, 0);
  assert_shares(without_uuids, COUNT_OF(without_uuids), true, "[1/2 1][1/2 1]");
}

static void spare_ranks_share_the_least_used_card(void **state) {
  (void)state;
  offer ranks[5];
  for (size_t i = 0; i < COUNT_OF(ranks); i++)
    ranks[i] = offer_of("a", 0, 2, "AB");
  assert_shares(ranks, COUNT_OF(ranks), true, "[1/5 3 0][1/5 0 2][1/5 3 0][1/5 0 2][1/5 3 0]");
}

static void sharers_together_take_less_than_all_memory(void **state) {
  (void)state;
  static const device_driver driver;
  device_list list = {};
  device *unit = device_add(&list, &driver);
  unit->traits = (device_traits){.memory = 9 * GIB, .largest_buffer = 9 * GIB, .threads = 8};
  share_apply(unit, (device_share){.sharers = 3, .threads = 2});
  assert_in_range(unit->traits.memory, 2 * GIB, 3 * GIB);
  assert_true(unit->traits.largest_buffer <= unit->traits.memory);
  assert_int_equal(unit->traits.threads, 2);
  device_list_free(&list);
}

#define TARGETS 20

static const guess_mask pattern = {
    3, {BYTES_LITERAL("abcde"), BYTES_LITERAL("-"), BYTES_LITERAL("0123456789xyz")}};
static uint8_t noise[256];
static uint64_t marks[TARGETS + 3];
static hash_spec hashes[TARGETS];
static target targets[TARGETS];

static void make_targets(uint64_t *seed) {
  random_fill(seed, noise, sizeof noise);
  random_fill(seed, (uint8_t *)marks, sizeof marks);
  for (uint32_t i = 0; i < TARGETS; i++) {
    hashes[i] = (hash_spec){.algorithm = (uint8_t)(1 + i % (ALGORITHM_COUNT - 1)),
                            .variant = noise[i],
                            .version = noise[i + 1],
                            .iterations = (uint32_t)random_next(seed),
                            .memory_kib = (uint32_t)random_next(seed),
                            .lanes = (uint32_t)random_next(seed),
                            .prepare = i % 3 ? nullptr : &wordpress_step,
                            .salt = {noise + i, i},
                            .extra = {noise + 2 * i, i % 5},
                            .digest = {noise, 8 + i}};
    targets[i] = (target){&hashes[i], marks + i, 1 + i % 3, i > 0 ? 7 * i : PASSING_TARGET};
  }
}

static void add_random_spans(uint64_t *seed, batch *work) {
  guess_block *block = guess_block_new(BRINE_ORIGIN_WORDLIST);
  const uint32_t count = 1 + random_below(seed, 30);
  if (random_below(seed, 2)) {
    block->mask = &pattern;
    block->mask_first = random_below(seed, 30);
    block->count = count;
  }
  while (block->count < count)
    assert_true(guess_block_add(block, (bytes){noise + random_below(seed, 200), random_below(seed, 12)}));
  for (uint32_t left = 1 + random_below(seed, 4); left > 0; left--) {
    const uint32_t first = random_below(seed, count);
    const span part = {&targets[random_below(seed, TARGETS)], guess_block_retain(block), first,
                       1 + random_below(seed, count - first), 0};
    assert_true(array_push(&work->spans, part));
  }
  guess_block_release(block);
}

static void assert_same_span(const span *a, const span *b) {
  assert_true(hash_same_work(a->target->hash, b->target->hash));
  assert_int_equal(a->target->mark_count, b->target->mark_count);
  assert_memory_equal(a->target->marks, b->target->marks, a->target->mark_count * sizeof(uint64_t));
  assert_int_equal(a->count, b->count);
  uint8_t rooms[2][MASK_MAX_LENGTH];
  for (uint32_t i = 0; i < a->count; i++)
    assert_true(bytes_equal(guess_block_get(a->block, a->first + i, rooms[0]),
                            guess_block_get(b->block, b->first + i, rooms[1])));
}

/* Each span's last guess matches, and all its others are rejected. */
static void return_results(batch *there, batch *here) {
  there->evaluations = 12345;
  for (uint32_t i = 0; i < there->spans.count; i++) {
    span *part = &there->spans.items[i];
    part->rejected = part->count - 1;
    assert_true(
        array_push(&there->matches, (match){{i, part->first + part->count - 1}, i % 3, marks[i % 7]}));
  }
  message back = {};
  parcel_pack_results(there, &back);
  assert_true(parcel_unpack_results(&back, here));
  message_free(&back);
  assert_int_equal(here->evaluations, 12345);
  assert_int_equal(here->matches.count, here->spans.count);
  for (uint32_t i = 0; i < here->spans.count; i++) {
    const span *part = &here->spans.items[i];
    const match *found = &here->matches.items[i];
    assert_int_equal(part->rejected, part->count - 1);
    assert_true(found->pair.span == i && found->pair.guess == part->first + part->count - 1);
    assert_true(found->reading == i % 3 && found->mark == marks[i % 7]);
  }
}

static void batches_and_results_survive_the_journey(void **state) {
  (void)state;
  uint64_t seed = 1;
  make_targets(&seed);
  sent_targets sent = {};
  kept_targets kept = {};
  for (unsigned round = 0; round < 300; round++) {
    batch work = {.secret = {noise, round % 20}};
    for (uint32_t blocks = 1 + random_below(&seed, 4); blocks > 0; blocks--)
      add_random_spans(&seed, &work);
    message wire = {};
    parcel arrived;
    parcel_pack(&work, &sent, &wire);
    assert_true(parcel_unpack(&wire, &kept, &arrived));
    assert_true(round % 2 || batch_spell(&arrived.work, (block_forms){}));
    assert_true(bytes_equal(arrived.work.secret, work.secret));
    assert_int_equal(arrived.work.spans.count, work.spans.count);
    for (size_t i = 0; i < work.spans.count; i++)
      assert_same_span(&work.spans.items[i], &arrived.work.spans.items[i]);
    return_results(&arrived.work, &work);
    parcel_free(&arrived);
    message_free(&wire);
    batch_free(&work);
  }
  kept_targets_free(&kept);
  free(sent.items);
}

static void a_cut_parcel_is_refused(void **state) {
  (void)state;
  uint64_t seed = 2;
  make_targets(&seed);
  batch work = {};
  for (unsigned i = 0; i < 6; i++)
    add_random_spans(&seed, &work);
  sent_targets sent = {};
  message whole = {};
  parcel_pack(&work, &sent, &whole);
  for (size_t size = 0; size < whole.data.count; size += MESSAGE_WORD) {
    message cut = {};
    kept_targets kept = {};
    parcel arrived;
    message_put(&cut, whole.data.items, size);
    assert_false(parcel_unpack(&cut, &kept, &arrived));
    parcel_free(&arrived);
    kept_targets_free(&kept);
    message_free(&cut);
  }
  message_free(&whole);
  free(sent.items);
  batch_free(&work);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ranks_that_see_a_whole_host_divide_it),
      cmocka_unit_test(ranks_that_slurm_has_confined_keep_what_they_see),
      cmocka_unit_test(spare_ranks_share_the_least_used_card),
      cmocka_unit_test(sharers_together_take_less_than_all_memory),
      cmocka_unit_test(batches_and_results_survive_the_journey),
      cmocka_unit_test(a_cut_parcel_is_refused),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}

/* Cursors: blocks, positions, pipes and repeats. What the guesses are is tested through the command. */
#include "unit.h"

#include "base/number.h"
#include "guess/code_table.h"

#include <pthread.h>
#include <unistd.h>
#include <zlib.h>

#define STRINGS(...) {(const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__}))}

static const char *const scratch_files[] = {"words", "words.gz", "rules"};
static char folder[] = "/tmp/brine-guess-XXXXXX";

static int enter_folder(void **state) {
  (void)state;
  return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(scratch_files); i++)
    unlink(scratch_files[i]);
  return rmdir(folder);
}

static void write_file(const char *path, bytes text) {
  gzFile file = gzopen(path, strstr(path, ".gz") ? "w1" : "wT");
  assert_int_equal(gzwrite(file, text.data, (unsigned)text.size), text.size);
  assert_int_equal(gzclose(file), Z_OK);
}

static byte_array random_words(uint64_t seed, size_t count) {
  byte_array text = {};
  for (size_t i = 0; i < count; i++) {
    for (size_t size = random_below(&seed, 24); size > 0; size--)
      assert_true(array_push(&text, (uint8_t)('a' + random_below(&seed, 26))));
    assert_true(array_push(&text, '\n'));
  }
  return text;
}

static guess_plan *open_plan(brine_guess_options options) {
  brine_error error;
  guess_plan *plan = guess_plan_open(&options, &error);
  if (!plan)
    fail_msg("%s", error.message);
  return plan;
}

static guess_cursor *open_cursor(guess_plan *plan, cursor_options options) {
  brine_error error;
  guess_cursor *cursor = guess_cursor_open(plan, options, &error);
  assert_non_null(cursor);
  return cursor;
}

/* NULL at the end. */
static guess_block *next_block(guess_cursor *cursor, uint32_t most, guess_position limit) {
  brine_error error = {"ahead"};
  guess_block *block;
  const cursor_status status = guess_cursor_next(cursor, most, limit, &block, &error);
  if (status != CURSOR_BLOCK && status != CURSOR_END)
    fail_msg("%s", error.message);
  return block;
}

/* Releases the block. */
static bool append_lines(byte_array *lines, guess_block *block) {
  uint8_t room[MASK_MAX_LENGTH];
  bool ok = true;
  /* In uneven parts, as batches cut it. */
  for (uint32_t first = 0, count; ok && block->how && first < block->count; first += count) {
    count = (uint32_t)smaller(first + 3, block->count - first);
    ok = append_lines(lines, guess_block_spell(block, first, count));
  }
  for (uint32_t i = 0; ok && !block->how && i < block->count; i++)
    ok = byte_array_append(lines, guess_block_get(block, i, room)) && array_push(lines, '\n');
  guess_block_release(block);
  return ok;
}

static void assert_same_text(bytes a, bytes b) {
  assert_int_equal(a.size, b.size);
  assert_true(bytes_equal(a, b));
}

/* Reads blocks of one size up to a limit, and checks that they join up. Returns where they end. */
static guess_position read_until(guess_cursor *cursor, guess_position at, guess_position limit, uint32_t most,
                                 byte_array *lines) {
  for (guess_block *block; position_before(at, limit) && (block = next_block(cursor, most, limit));) {
    assert_true(block->count <= most);
    assert_false(position_before(block->begin, at) || position_before(at, block->begin));
    assert_false(position_before(limit, block->end) || position_before(block->end, at));
    at = block->end;
    assert_true(append_lines(lines, block));
  }
  return at;
}

/* However a plan is cut up, between guesses or in the gaps of its offsets, the pieces make the whole. */
static void check_cuts(brine_guess_options options, bool distinct, guess_position end,
                       uint32_t longest_step) {
  guess_plan *plan = open_plan(options);
  byte_array whole = {}, pieces = {};
  guess_cursor *cursor = open_cursor(plan, (cursor_options){.distinct = distinct});
  end = read_until(cursor, (guess_position){}, end, 100000, &whole);
  guess_cursor_close(cursor);
  guess_plan_close(plan);
  assert_true(whole.count > 0);

  plan = open_plan(options);
  cursor = nullptr;
  uint64_t seed = 1;
  for (guess_position at = {}; position_before(at, end);) {
    if (!cursor || random_below(&seed, 2)) {
      guess_cursor_close(cursor);
      cursor = open_cursor(plan, (cursor_options){.start = at,
                                                  .keep_masks = random_below(&seed, 2),
                                                  .keep_words = random_below(&seed, 2),
                                                  .distinct = distinct});
    }
    guess_position limit = {at.stage, at.offset + 1 + random_below(&seed, longest_step)};
    if (random_below(&seed, 40) == 0)
      limit = (guess_position){at.stage + 1, 0};
    at = read_until(cursor, at, limit, 1 + random_below(&seed, 1 << random_below(&seed, 12)), &pieces);
  }
  assert_same_text(byte_array_view(&pieces), byte_array_view(&whole));
  guess_cursor_close(cursor);
  guess_plan_close(plan);
  free(whole.items);
  free(pieces.items);
}

static void any_cut_gives_the_same_guesses(void **state) {
  (void)state;
  write_file("words", bytes_of("one\n\nTwo\r\n$HEX[410a42]\nthirty-three-and-a-third\nlast"));
  write_file("rules", bytes_of(":\n>4 u\nd\n$1\n"));
  const brine_guess_options plans[] = {
      {.wordlists = STRINGS("words", "words")},
      {.wordlists = STRINGS("words"), .rules = STRINGS("rules", "rules", "rules", "rules", "rules")},
      {.wordlists = STRINGS("words"), .rules = STRINGS("rules"), .masks = STRINGS("?d?w?h", "?d?d", "?w?w")},
      {.wordlists = STRINGS("words"), .masks = STRINGS("?w?d?d"), .increment = true, .min_length = 5},
      {.masks = STRINGS("a?d-?h?d", "a-mask-of-many-places-?l"), .increment = true},
  };
  for (size_t i = 0; i < COUNT_OF(plans); i++) {
    check_cuts(plans[i], false, GUESS_END, 3);
    check_cuts(plans[i], false, GUESS_END, 300);
  }
  check_cuts((brine_guess_options){.context = STRINGS("Acme")}, true, (guess_position){200, 0}, 2000);
}

static void odd_lines_among_many_are_cut_alike(void **state) {
  (void)state;
  static const char *const endings[] = {"\n", "\n", "\n", "\n\n", "\r\n", "\n$HEX[410d]\n", "\n$5\n"};
  static const uint32_t sizes[] = {4, 8, 15, 16, 17, 254, 255, 256, 700};
  byte_array text = {};
  uint64_t seed = 6;
  for (size_t i = 0; i < 400; i++) {
    for (size_t size = sizes[random_below(&seed, i % 8 ? 5 : COUNT_OF(sizes))]; size > 0; size--)
      assert_true(array_push(&text, (uint8_t)('a' + random_below(&seed, 26))));
    assert_true(byte_array_append(&text, bytes_of(endings[random_below(&seed, COUNT_OF(endings))])));
  }
  write_file("words", byte_array_view(&text));
  free(text.items);
  write_file("rules", bytes_of(":\nd\n^1 u\n'3\n"));
  const brine_guess_options plans[] = {
      {.wordlists = STRINGS("words")},
      {.wordlists = STRINGS("words"), .rules = STRINGS("rules")},
      {.wordlists = STRINGS("words"), .masks = STRINGS("?w?d?w")},
      {.wordlists = STRINGS("words"), .rules = STRINGS("rules"), .masks = STRINGS("?d?w")},
  };
  for (size_t i = 0; i < COUNT_OF(plans); i++)
    check_cuts(plans[i], false, GUESS_END, 3000);
}

/* Words are kept for later only if their guesses can be counted, which a rule that rejects would spoil. */
static void kept_words_give_the_same_guesses_under_every_function(void **state) {
  (void)state;
  write_file("words", bytes_of("\n1\n111\nword\nWord-1\n"));
  size_t kept = 0, made = 0;
  for (int name = '!'; name <= '~'; name++) {
    for (size_t size = 1; size <= 4; size++) {
      write_file("rules", (bytes){(const uint8_t[]){(uint8_t)name, '1', '1', '1'}, size});
      brine_error error;
      guess_plan *plan = guess_plan_open(
          &(brine_guess_options){.wordlists = STRINGS("words"), .rules = STRINGS("rules")}, &error);
      byte_array lines[2] = {};
      for (size_t keeps = 0; plan && keeps < 2; keeps++) {
        guess_cursor *cursor = open_cursor(plan, (cursor_options){.keep_words = keeps});
        guess_block *block = next_block(cursor, 100, GUESS_END);
        *(block->how ? &kept : &made) += keeps;
        assert_true(append_lines(&lines[keeps], block));
        guess_cursor_close(cursor);
      }
      assert_same_text(byte_array_view(&lines[0]), byte_array_view(&lines[1]));
      free(lines[0].items);
      free(lines[1].items);
      guess_plan_close(plan);
    }
  }
  assert_true(kept > 40 && made > 10);
}

static void kept_words_never_stand_for_too_much_text(void **state) {
  (void)state;
  byte_array word = {};
  for (size_t i = 0; i < 250; i++)
    assert_true(array_push(&word, 'w'));
  write_file("words", byte_array_view(&word));
  free(word.items);
  guess_plan *plan =
      open_plan((brine_guess_options){.wordlists = STRINGS("words"), .masks = STRINGS("?w?w?w?w?a?a?a")});
  guess_cursor *cursor = open_cursor(plan, (cursor_options){.keep_words = true});
  guess_block *block = next_block(cursor, UINT32_MAX, GUESS_END);
  assert_non_null(block->how);
  guess_block *spelt = guess_block_spell(block, 0, block->count);
  assert_int_equal(spelt->count, block->count);
  assert_in_range(spelt->text.count, 60 * MIB, 64 * MIB);
  guess_block_release(spelt);
  guess_block_release(block);
  guess_cursor_close(cursor);
  guess_plan_close(plan);
}

static void large_lists_start_anywhere(void **state) {
  (void)state;
  byte_array text = random_words(2, 1000000);
  for (size_t i = 0; i < 2; i++) {
    write_file(scratch_files[i], byte_array_view(&text));
    guess_plan *plan = open_plan((brine_guess_options){.wordlists = {&scratch_files[i], 1}});
    assert_in_range((uint64_t)guess_plan_depth(plan, GUESS_END), 950000, 1050000);
    for (uint64_t offset = 1; offset < text.count; offset += text.count / 6 - 1) {
      const guess_position start = {0, offset};
      guess_cursor *cursor = open_cursor(plan, (cursor_options){.start = start});
      byte_array lines = {};
      read_until(cursor, start, (guess_position){0, offset + 300000}, 7777, &lines);
      bytes expected = bytes_after(byte_array_view(&text), offset - 1);
      bytes_split(&expected, '\n');
      assert_true(lines.count > 299000 || lines.count == expected.size);
      assert_same_text(byte_array_view(&lines), bytes_first(expected, lines.count));
      guess_cursor_close(cursor);
      free(lines.items);
    }
    guess_plan_close(plan);
  }
  free(text.items);
}

static void a_filter_that_passes_nothing_still_returns(void **state) {
  (void)state;
  write_file("words", bytes_of("word\n"));
  write_file("rules", bytes_of(":\nl\nu\nc\nC\nt\nr\nk\nK\n[\n"));
  const char *rules[12];
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    rules[i] = "rules";
  guess_plan *plan =
      open_plan((brine_guess_options){.wordlists = STRINGS("words"), .rules = {rules, 12}, .min_length = 9});
  guess_cursor *cursor = open_cursor(plan, (cursor_options){});
  guess_block *block = next_block(cursor, 1, GUESS_END);
  assert_int_equal(block->count, 0);
  assert_true(block->end.stage == 0 && block->end.offset > 0);
  guess_block_release(block);
  guess_cursor_close(cursor);
  guess_plan_close(plan);
}

static uint64_t identity_of(brine_guess_options options) {
  guess_plan *plan = open_plan(options);
  uint8_t identity[16];
  assert_true(guess_plan_identity(plan, identity));
  guess_plan_close(plan);
  return guess_code((bytes){identity, sizeof identity});
}

static void identity_follows_the_sequence(void **state) {
  (void)state;
  byte_array text = random_words(3, 300000);
  write_file("words", byte_array_view(&text));
  write_file("rules", bytes_of("$1\n"));
  const brine_guess_options plans[] = {
      {.wordlists = STRINGS("words"), .rules = STRINGS("rules")},
      {.wordlists = STRINGS("words")},
      {.wordlists = STRINGS("words"), .max_length = 8},
      {.wordlists = STRINGS("words"), .masks = STRINGS("?w?d")},
      {.wordlists = STRINGS("words"), .masks = STRINGS("?d?w")},
      {.masks = STRINGS("?1"), .charsets = {"ab"}},
      {.masks = STRINGS("?1"), .charsets = {"ba"}},
      {.context = STRINGS("acme")},
      {.context = STRINGS("apex")},
      {.min_length = 8},
  };
  uint64_t identities[COUNT_OF(plans)];
  for (size_t i = 0; i < COUNT_OF(plans); i++) {
    identities[i] = identity_of(plans[i]);
    assert_int_equal(identities[i], identity_of(plans[i]));
    for (size_t earlier = 0; earlier < i; earlier++)
      assert_int_not_equal(identities[i], identities[earlier]);
  }
  write_file("rules", bytes_of("$2\n"));
  assert_int_not_equal(identities[0], identity_of(plans[0]));
  text.items[text.count - 1] = 'z';
  write_file("words", byte_array_view(&text));
  assert_int_not_equal(identities[1], identity_of(plans[1]));
  free(text.items);
}

/* ---- Pipes ---- */

static guess_plan *open_piped_plan(int *writer) {
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
  guess_plan *plan = open_plan((brine_guess_options){.wordlists = STRINGS(path)});
  close(ends[0]);
  *writer = ends[1];
  return plan;
}

static void expect_block(guess_cursor *cursor, const char *expected) {
  byte_array lines = {};
  assert_true(append_lines(&lines, next_block(cursor, 1000, GUESS_END)));
  assert_same_text(byte_array_view(&lines), bytes_of(expected));
  free(lines.items);
}

static void a_stalled_pipe_hands_over_whole_lines(void **state) {
  (void)state;
  int writer;
  guess_plan *plan = open_piped_plan(&writer);
  uint8_t identity[16];
  assert_false(guess_plan_identity(plan, identity));
  assert_true(guess_plan_depth(plan, GUESS_END) < 0);
  guess_cursor *first = open_cursor(plan, (cursor_options){}),
               *second = open_cursor(plan, (cursor_options){});
  expect_block(first, "");
  assert_int_equal(write(writer, "a\nb\nha", 6), 6);
  expect_block(first, "a\nb\n");
  assert_int_equal(write(writer, "lf\nend", 6), 6);
  expect_block(first, "half\n");
  close(writer);
  expect_block(second, "a\nb\nhalf\nend\n");
  expect_block(first, "end\n");
  assert_null(next_block(first, 1, GUESS_END));
  guess_cursor_close(first);
  guess_cursor_close(second);
  guess_plan_close(plan);
}

typedef struct {
  pthread_t thread;
  int writer;
  guess_cursor *cursor;
  byte_array text;
  cursor_status status;
} pipe_user;

static void *write_all(void *argument) {
  pipe_user *user = argument;
  const bool wrote = write(user->writer, user->text.items, user->text.count) == (ssize_t)user->text.count;
  user->status = wrote ? CURSOR_END : CURSOR_FAILED;
  close(user->writer);
  return nullptr;
}

static void read_while_possible(pipe_user *user) {
  brine_error error;
  guess_block *block;
  while ((user->status = guess_cursor_next(user->cursor, 5000, GUESS_END, &block, &error)) == CURSOR_BLOCK &&
         append_lines(&user->text, block)) {
  }
}

static void *read_all(void *argument) {
  pipe_user *user = argument;
  for (read_while_possible(user); user->status == CURSOR_AHEAD; read_while_possible(user))
    usleep(1000);
  return nullptr;
}

static void cursors_share_a_pipe_through_a_window(void **state) {
  (void)state;
  pipe_user source = {.text = random_words(4, 3000000)}, readers[3] = {};
  guess_plan *plan = open_piped_plan(&source.writer);
  guess_cursor *idle = open_cursor(plan, (cursor_options){});
  for (size_t i = 0; i < COUNT_OF(readers); i++)
    readers[i].cursor = open_cursor(plan, (cursor_options){});
  assert_int_equal(pthread_create(&source.thread, nullptr, write_all, &source), 0);
  read_while_possible(&readers[0]);
  assert_int_equal(readers[0].status, CURSOR_AHEAD);
  guess_cursor_close(idle);

  for (size_t i = 0; i < COUNT_OF(readers); i++)
    assert_int_equal(pthread_create(&readers[i].thread, nullptr, read_all, &readers[i]), 0);
  for (size_t i = 0; i < COUNT_OF(readers); i++) {
    pthread_join(readers[i].thread, nullptr);
    assert_int_equal(readers[i].status, CURSOR_END);
    assert_same_text(byte_array_view(&readers[i].text), byte_array_view(&source.text));
    guess_cursor_close(readers[i].cursor);
    free(readers[i].text.items);
  }
  pthread_join(source.thread, nullptr);
  assert_int_equal(source.status, CURSOR_END);
  guess_plan_close(plan);
  free(source.text.items);
}

/* ---- The built-in plan ---- */

static const char *const people[] = {"dragon\nMichael Jordan\n", "michael\nacme\nm.jordan@example.org\n", ""};

static bool is_repeat(const guess_block *block, uint32_t owner, uint32_t index) {
  for (size_t i = 0; i < block->repeats.count; i++)
    if (block->repeats.items[i].owner == owner && block->repeats.items[i].index == index)
      return true;
  return false;
}

/* Adds what an owner gets of a block to `had`. Returns how many it had already. */
static size_t receive(guess_cursor *cursor, guess_block *round, uint32_t owner, code_table *had) {
  guess_block *block = round->personal ? guess_cursor_draft(cursor, round, bytes_of(people[owner]))
                                       : guess_block_retain(round);
  assert_true(!round->personal || guess_cursor_sift(cursor, block, owner));
  size_t repeated = 0;
  for (uint32_t i = 0; i < block->count; i++) {
    const uint64_t code = guess_code(guess_block_text(block, i));
    if (is_repeat(block, owner, i))
      assert_non_null(code_table_find(had, code));
    else if (code_table_find(had, code))
      repeated++;
    else
      assert_true(code_table_add(had, code, 0));
  }
  guess_block_release(block);
  return repeated;
}

static size_t walk_built_in(bool distinct, code_table had[COUNT_OF(people)]) {
  static const char *const found[] = {"123456",     "dragon123",  "Jordan1", "hunter",
                                      "unheard-of", "unheard-of", ""};
  guess_plan *plan = open_plan((brine_guess_options){.context = STRINGS("Acme", "Summer")});
  guess_cursor *cursor = open_cursor(plan, (cursor_options){.distinct = distinct});
  guess_block *offered = guess_block_new(BRINE_ORIGIN_REUSED);
  for (size_t i = 0; i < COUNT_OF(found); i++)
    assert_true(guess_block_add(offered, bytes_of(found[i])));
  size_t repeated = 0;
  const guess_position end = {550, 0};
  guess_position at = {};
  for (size_t turn = 1; position_before(at, end); turn++) {
    const bool offers = turn % 100 == 4;
    guess_block *round = offers ? guess_cursor_offer(cursor, offered) : next_block(cursor, 1000, end);
    at = offers ? at : round->end;
    for (uint32_t owner = 0; owner < COUNT_OF(people); owner++)
      repeated += receive(cursor, round, owner, &had[owner]);
    guess_block_release(round);
  }
  guess_block_release(offered);
  guess_cursor_close(cursor);
  guess_plan_close(plan);
  return repeated;
}

static void a_distinct_cursor_drops_repeats_and_nothing_else(void **state) {
  (void)state;
  code_table all[COUNT_OF(people)] = {}, distinct[COUNT_OF(people)] = {};
  assert_true(walk_built_in(false, all) > 1000);
  assert_int_equal(walk_built_in(true, distinct), 0);
  for (size_t owner = 0; owner < COUNT_OF(people); owner++) {
    assert_true(all[owner].entries.count > 100000);
    assert_int_equal(distinct[owner].entries.count, all[owner].entries.count);
    for (size_t i = 0; i < all[owner].entries.count; i++)
      assert_non_null(code_table_find(&distinct[owner], all[owner].entries.items[i].code));
    code_table_free(&all[owner]);
    code_table_free(&distinct[owner]);
  }
}

/* Writes each guess after its origin, and a mark for each personal block. Returns the number of blocks. */
static size_t list_with_origins(bool join_stages, byte_array *lines) {
  guess_plan *plan = open_plan((brine_guess_options){.context = STRINGS("Acme")});
  guess_cursor *cursor = open_cursor(plan, (cursor_options){.join_stages = join_stages});
  const guess_position end = {600, 5};
  size_t blocks = 0;
  for (guess_position at = {}; position_before(at, end); blocks++) {
    guess_block *block = next_block(cursor, 4096, end);
    assert_true(!block->personal || (block->count == 0 && array_push(lines, '*')));
    for (uint32_t i = 0; i < block->count; i++)
      assert_true(array_push(lines, (uint8_t)guess_block_origin(block, i)) &&
                  byte_array_append(lines, guess_block_text(block, i)));
    at = block->end;
    guess_block_release(block);
  }
  guess_cursor_close(cursor);
  guess_plan_close(plan);
  return blocks;
}

static void joined_stages_keep_their_guesses_and_origins(void **state) {
  (void)state;
  byte_array apart = {}, joined = {};
  assert_true(list_with_origins(true, &joined) < list_with_origins(false, &apart) / 4);
  assert_same_text(byte_array_view(&joined), byte_array_view(&apart));
  free(apart.items);
  free(joined.items);
}

static void any_bytes_can_be_a_name(void **state) {
  (void)state;
  static const char awkward[] = "aZ9 ,.@\\'\n\r\xc3\xc5\xa9\x80\xff";
  guess_plan *plan = open_plan((brine_guess_options){.min_length = 2, .max_length = 20});
  guess_cursor *cursor = open_cursor(plan, (cursor_options){.distinct = true});
  guess_block *marker;
  while (!(marker = next_block(cursor, 1, GUESS_END))->personal)
    guess_block_release(marker);
  uint64_t seed = 5;
  for (uint32_t owner = 0; owner < 3000; owner++) {
    uint8_t text[600];
    const size_t size = random_below(&seed, sizeof text), kinds = 1 + random_below(&seed, sizeof awkward);
    for (size_t i = 0; i < size; i++)
      text[i] = (uint8_t)awkward[(owner + random_below(&seed, (uint32_t)kinds)) % sizeof awkward];
    guess_block *block = guess_cursor_draft(cursor, marker, (bytes){text, size});
    assert_true(guess_cursor_sift(cursor, block, owner));
    for (uint32_t i = 0; i < block->count; i++)
      assert_in_range(guess_block_text(block, i).size, 2, 20);
    guess_block_release(block);
  }
  guess_block_release(marker);
  guess_cursor_close(cursor);
  guess_plan_close(plan);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_cut_gives_the_same_guesses),
      cmocka_unit_test(odd_lines_among_many_are_cut_alike),
      cmocka_unit_test(kept_words_give_the_same_guesses_under_every_function),
      cmocka_unit_test(kept_words_never_stand_for_too_much_text),
      cmocka_unit_test(large_lists_start_anywhere),
      cmocka_unit_test(a_filter_that_passes_nothing_still_returns),
      cmocka_unit_test(identity_follows_the_sequence),
      cmocka_unit_test(a_stalled_pipe_hands_over_whole_lines),
      cmocka_unit_test(cursors_share_a_pipe_through_a_window),
      cmocka_unit_test(a_distinct_cursor_drops_repeats_and_nothing_else),
      cmocka_unit_test(joined_stages_keep_their_guesses_and_origins),
      cmocka_unit_test(any_bytes_can_be_a_name),
  };
  return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}

#include "unit.h"

#include "base/arena.h"
#include "base/lookup.h"

static void lookup_finds_every_position_of_a_shared_code(void **state) {
  (void)state;
  lookup table = {};
  for (uint32_t i = 0; i < 3000; i++)
    assert_true(lookup_add(&table, (i % 1000) * 0x9e3779b9ULL, i));
  for (uint32_t key = 0; key < 1100; key++) {
    uint32_t position, found = 0;
    for (lookup_search s = lookup_start(&table, key * 0x9e3779b9ULL); lookup_next(&s, &position); found++)
      assert_int_equal(position % 1000, key);
    assert_int_equal(found, key < 1000 ? 3 : 0);
  }
  lookup_free(&table);
}

static void arena_keeps_earlier_strings_as_it_grows(void **state) {
  (void)state;
  arena memory = {};
  const char *first = arena_copy(&memory, bytes_of("first"));
  for (size_t size = 1; size < 1000000; size *= 3)
    memset(arena_take(&memory, size), 'x', size);
  assert_string_equal(first, "first");
  arena_free(&memory);
}

static void split_tells_an_empty_rest_from_none(void **state) {
  (void)state;
  bytes rest = bytes_of("a:");
  assert_true(bytes_equal(bytes_split(&rest, ':'), bytes_of("a")));
  assert_non_null(rest.data);
  assert_int_equal(bytes_split(&rest, ':').size, 0);
  assert_null(rest.data);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lookup_finds_every_position_of_a_shared_code),
      cmocka_unit_test(arena_keeps_earlier_strings_as_it_grows),
      cmocka_unit_test(split_tells_an_empty_rest_from_none),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}

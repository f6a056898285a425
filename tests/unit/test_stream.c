/* Streams give the same lines whatever the packing, and never take damage for an end. */
#include "base/array.h"
#include "input/stream.h"
#include "unit.h"

#include <lzma.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

typedef void packer(bytes plain, byte_array *out);

static uint8_t *room_for(bytes plain, byte_array *out, size_t *room) {
  *room = 2 * plain.size + 1024;
  assert_true(array_reserve(out, *room));
  return out->items + out->count;
}

static void pack_gzip(bytes plain, byte_array *out) {
  size_t room;
  z_stream state = {
      .next_in = plain.data, .avail_in = (uInt)plain.size, .next_out = room_for(plain, out, &room)};
  state.avail_out = (uInt)room;
  assert_int_equal(deflateInit2(&state, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
  assert_int_equal(deflate(&state, Z_FINISH), Z_STREAM_END);
  out->count += state.total_out;
  deflateEnd(&state);
}

static void pack_zstd(bytes plain, byte_array *out) {
  size_t room;
  uint8_t *to = room_for(plain, out, &room);
  out->count += ZSTD_compress(to, room, plain.data, plain.size, 1);
}

static void pack_xz(bytes plain, byte_array *out) {
  size_t room, size = 0;
  uint8_t *to = room_for(plain, out, &room);
  assert_int_equal(
      lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, plain.data, plain.size, to, &size, room),
      LZMA_OK);
  out->count += size;
}

static packer *const packers[] = {pack_gzip, pack_zstd, pack_xz};

/* Reads all lines into `out`, each with a `|` after it. */
static stream_status read_lines(bytes data, byte_array *out, brine_error *error) {
  stream *input = stream_open_memory("memory", data, error);
  assert_non_null(input);
  out->count = 0;
  bytes line;
  stream_status status;
  while ((status = stream_line(input, &line, error)) == STREAM_GOT)
    assert_true(byte_array_append(out, line) && array_push(out, '|'));
  stream_close(input);
  return status;
}

static void expect_lines(bytes data, bytes expected) {
  brine_error error;
  byte_array got = {};
  assert_int_equal(read_lines(data, &got, &error), STREAM_END);
  assert_true(bytes_equal(byte_array_view(&got), expected));
  free(got.items);
}

static void expect_failure(bytes data, const char *cause) {
  brine_error error;
  byte_array got = {};
  assert_int_equal(read_lines(data, &got, &error), STREAM_FAILED);
  assert_non_null(strstr(error.message, cause));
  free(got.items);
}

static void lines_lose_only_their_ends_and_the_bom(void **state) {
  (void)state;
  expect_lines(bytes_of(""), bytes_of(""));
  expect_lines(bytes_of("\n"), bytes_of("|"));
  expect_lines(bytes_of("\xef\xbb\xbf one \r\n\r\n\rtwo\r\r\n\xef\xbb\xbfx"),
               bytes_of(" one ||\rtwo\r|\xef\xbb\xbfx|"));
  expect_lines(bytes_of("\xef\xbb"), bytes_of("\xef\xbb|"));
  expect_lines(bytes_of("(\xb5"), bytes_of("(\xb5|"));
}

static void utf16_becomes_utf8(void **state) {
  (void)state;
  expect_lines((bytes)BYTES_LITERAL("\xff\xfe\xe9\0\r\0\n\0\x3d\xd8\x19\xdc"), bytes_of("é|🐙|"));
  expect_lines((bytes)BYTES_LITERAL("\xfe\xff\0\xe9\0\n"), bytes_of("é|"));
  expect_failure((bytes)BYTES_LITERAL("\xff\xfex\0y"), "UTF-16 data is cut short");
  expect_failure((bytes)BYTES_LITERAL("\xff\xfe\x19\xdcx\0"), "UTF-16 data is damaged");
}

static void members_join_into_one_text(void **state) {
  (void)state;
  uint64_t seed = 1;
  byte_array text = {}, expected = {};
  for (int line = 0; line < 300; line++) {
    for (uint32_t size = random_below(&seed, line == 100 ? 400000 : 2000); size > 0; size--) {
      const uint8_t letter = (uint8_t)('a' + random_below(&seed, 26));
      assert_true(array_push(&text, letter) && array_push(&expected, letter));
    }
    assert_true(byte_array_append(&text, bytes_of(line % 2 ? "\r\n" : "\n")) && array_push(&expected, '|'));
  }
  expect_lines(byte_array_view(&text), byte_array_view(&expected));
  for (size_t i = 0; i < COUNT_OF(packers); i++) {
    byte_array packed = {};
    const size_t cut = random_below(&seed, (uint32_t)text.count);
    packers[i](bytes_first(byte_array_view(&text), cut), &packed);
    packers[i](bytes_of(""), &packed);
    packers[i](bytes_after(byte_array_view(&text), cut), &packed);
    expect_lines(byte_array_view(&packed), byte_array_view(&expected));
    free(packed.items);
  }
  free(text.items);
  free(expected.items);
}

static void every_cut_and_trailing_text_fail(void **state) {
  (void)state;
  for (size_t i = 0; i < COUNT_OF(packers); i++) {
    byte_array packed = {};
    packers[i](bytes_of("one\ntwo\nthree\n"), &packed);
    for (size_t size = 6; size < packed.count; size++)
      expect_failure(bytes_first(byte_array_view(&packed), size), "cut short");
    assert_true(byte_array_append(&packed, bytes_of("four\nfive\nsix\nseven\n")));
    expect_failure(byte_array_view(&packed), "damaged");
    free(packed.items);
  }
}

static void a_line_may_reach_the_limit_but_not_pass_it(void **state) {
  (void)state;
  uint8_t *text = calloc(STREAM_MAX_LINE + 1, 1);
  assert_non_null(text);
  expect_failure((bytes){text, STREAM_MAX_LINE + 1}, "line 1 is longer than 16 MiB");
  text[STREAM_MAX_LINE] = '|';
  expect_lines((bytes){text, STREAM_MAX_LINE}, (bytes){text, STREAM_MAX_LINE + 1});
  free(text);
}

static void a_short_line_in_an_open_pipe_arrives(void **state) {
  (void)state;
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  assert_int_equal(write(ends[1], "a\n", 2), 2);
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
  brine_error error;
  stream *input = stream_open(path, &error);
  assert_non_null(input);
  stream_set_patience(input, 0);
  bytes line;
  assert_int_equal(stream_line(input, &line, &error), STREAM_GOT);
  assert_true(bytes_equal(line, bytes_of("a")) && !stream_is_file(input));
  stream_close(input);
  close(ends[0]);
  close(ends[1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lines_lose_only_their_ends_and_the_bom),
      cmocka_unit_test(utf16_becomes_utf8),
      cmocka_unit_test(members_join_into_one_text),
      cmocka_unit_test(every_cut_and_trailing_text_fail),
      cmocka_unit_test(a_line_may_reach_the_limit_but_not_pass_it),
      cmocka_unit_test(a_short_line_in_an_open_pipe_arrives),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}

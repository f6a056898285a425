#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "guess/mask.h"
#include "input/stream.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <sys/stat.h>

#define CUSTOM_SETS 4
#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SYMBOLS " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

typedef struct {
  uint8_t members[256];
  bool has[256];
  size_t count;
} charset;

typedef struct {
  mask_store *store;
  const brine_guess_options *options;
  charset custom[CUSTOM_SETS];
  char place[400]; /* for messages: the mask, the option, or the file and line */
  bytes line;
  size_t at;
  bool in_file; /* where commas part the fields, and a backslash escapes */
  brine_error *error;
} mask_parser;

static bool refuse(const mask_parser *parser, size_t at, const char *reason) {
  return fail(parser->error, "%s, column %zu: %s", parser->place, at + 1, reason);
}

static void include_byte(charset *set, uint8_t byte) {
  if (!set->has[byte])
    set->members[set->count++] = byte;
  set->has[byte] = true;
}

static void include(charset *set, bytes more) {
  for (size_t i = 0; i < more.size; i++)
    include_byte(set, more.data[i]);
}

/* Adds what ?NAME stands for. Returns why it cannot, or NULL. */
static const char *include_class(const mask_parser *parser, uint8_t name, charset *set) {
  static const char *const classes[256] = {
      ['l'] = LOWER,
      ['u'] = UPPER,
      ['d'] = DIGITS,
      ['s'] = SYMBOLS,
      ['?'] = "?",
      ['a'] = (LOWER UPPER DIGITS SYMBOLS),
      ['h'] = "0123456789abcdef",
      ['H'] = "0123456789ABCDEF",
  };
  if (classes[name]) {
    include(set, bytes_of(classes[name]));
  } else if (name == 'b') {
    for (unsigned byte = 0; byte < 256; byte++)
      include_byte(set, (uint8_t)byte);
  } else if (name >= '1' && name < '1' + CUSTOM_SETS) {
    const charset *custom = &parser->custom[name - '1'];
    if (custom->count == 0)
      return "this custom charset is not defined; give it with -1, -2, -3 or -4";
    include(set, (bytes){custom->members, custom->count});
  } else {
    return name == 'w'
               ? "?w cannot be part of a charset"
               : "unknown class; use ?l ?u ?d ?h ?H ?s ?a ?b ?w or ?1 to ?4, or ?? for a question mark";
  }
  return nullptr;
}

static bool at_field_end(const mask_parser *parser) {
  return parser->at == parser->line.size || (parser->in_file && parser->line.data[parser->at] == ',');
}

static uint8_t take_byte(mask_parser *parser) {
  if (parser->in_file && parser->line.data[parser->at] == '\\' && parser->at + 1 < parser->line.size)
    parser->at++;
  return parser->line.data[parser->at++];
}

/* Adds one character or one class. */
static bool take_item(mask_parser *parser, charset *set) {
  const size_t start = parser->at;
  const uint8_t byte = take_byte(parser);
  if (byte != '?') {
    include_byte(set, byte);
    return true;
  }
  const char *problem = at_field_end(parser) ? "a class must follow ?; write ?? for a question mark"
                                             : include_class(parser, take_byte(parser), set);
  return !problem || refuse(parser, start, problem);
}

static bool take_charset(mask_parser *parser, charset *into) {
  charset set = {};
  while (!at_field_end(parser))
    if (!take_item(parser, &set))
      return false;
  *into = set;
  return true;
}

/* Adds the mask cut to its first `length` characters. Its words all stay. */
static bool add_prefix(mask_parser *parser, const guess_mask *whole, size_t length) {
  bytes sets[MASK_MAX_LENGTH];
  mask made = {.size = 1};
  bool overflows = false;
  for (size_t i = 0; i < whole->length; i++) {
    const bytes set = whole->sets[i];
    if (set.size > 0 && made.length - made.words == length)
      continue;
    sets[made.length++] = set;
    made.words += set.size == 0;
    overflows |= ckd_mul(&made.size, made.size, larger(set.size, 1));
  }
  const brine_guess_options *options = parser->options;
  if ((options->max_length && length > options->max_length) || (!made.words && length < options->min_length))
    return true;

  mask_list *list = made.words ? &parser->store->hybrid : &parser->store->plain;
  made.before = list->size;
  if (overflows || ckd_add(&list->size, list->size, made.size))
    return fail(parser->error, "%s: the keyspace overflows: it has 2^64 guesses or more", parser->place);
  made.sets = calloc(made.length + 1, sizeof *sets);
  if (!made.sets || !array_push(&list->masks, made)) {
    free(made.sets);
    return fail_memory(parser->error);
  }
  memcpy(made.sets, sets, made.length * sizeof *sets);
  return true;
}

static bool take_place(mask_parser *parser, bytes *place) {
  if (bytes_start_with(bytes_after(parser->line, parser->at), "?w")) {
    parser->at += 2;
    parser->store->any_hybrid = true;
    *place = (bytes){};
    return true;
  }
  charset set = {};
  if (!take_item(parser, &set))
    return false;
  const char *members = arena_copy(&parser->store->characters, (bytes){set.members, set.count});
  *place = (bytes){(const uint8_t *)members, set.count};
  return members || fail_memory(parser->error);
}

static bool take_mask(mask_parser *parser) {
  guess_mask whole = {};
  size_t characters = 0;
  if (at_field_end(parser))
    return refuse(parser, parser->at, "the mask is empty");
  for (; !at_field_end(parser); whole.length++) {
    if (whole.length == MASK_MAX_LENGTH)
      return refuse(parser, parser->at, "the mask is longer than 256 places, which is the limit");
    if (!take_place(parser, &whole.sets[whole.length]))
      return false;
    characters += whole.sets[whole.length].size > 0;
  }
  const brine_guess_options *options = parser->options;
  if (!options->increment || characters == 0)
    return add_prefix(parser, &whole, characters);
  const size_t longest = options->increment_max ? smaller(options->increment_max, characters) : characters;
  for (size_t length = larger(options->increment_min, 1); length <= longest; length++)
    if (!add_prefix(parser, &whole, length))
      return false;
  return true;
}

static size_t count_commas(mask_parser *parser) {
  size_t commas = 0;
  for (parser->at = 0; parser->at < parser->line.size; take_byte(parser))
    commas += at_field_end(parser);
  parser->at = 0;
  return commas;
}

/* [charset 1,[charset 2,...]]mask. The parser is a copy, since these charsets last for one line. */
static bool take_file_line(mask_parser parser) {
  const size_t charsets = count_commas(&parser);
  for (size_t i = 0; i < charsets; i++, parser.at++) {
    if (i == CUSTOM_SETS)
      return refuse(&parser, parser.at, "more than four charsets; write \\, for a comma");
    if (!at_field_end(&parser) && !take_charset(&parser, &parser.custom[i]))
      return false;
  }
  return take_mask(&parser);
}

static bool read_mask_file(mask_parser *parser, const char *path) {
  stream *input = stream_open(path, parser->error);
  if (!input)
    return false;
  stream_limit_expansion(input);
  parser->in_file = true;
  bool ok = true, any = false;
  stream_status status;
  while (ok && (status = stream_line(input, &parser->line, parser->error)) == STREAM_GOT) {
    if (parser->line.size == 0 || parser->line.data[0] == '#')
      continue;
    snprintf(parser->place, sizeof parser->place, "%s: line %" PRIu64, path, stream_line_number(input));
    ok = take_file_line(*parser);
    any = true;
  }
  stream_close(input);
  return ok && status == STREAM_END && (any || fail(parser->error, "%s: has no masks", path));
}

static bool names_file(const char *argument) {
  struct stat status;
  return stat(argument, &status) == 0 && !S_ISDIR(status.st_mode);
}

/* A mistyped path would otherwise be tried as a password, and the audit would look clean. */
static bool looks_like_path(const char *argument, const char *extension) {
  const char *dot = strrchr(argument, '.');
  return dot && strcmp(dot, extension) == 0;
}

/* A charset is given in place, or as the first line of a file. */
static bool read_custom_charset(mask_parser *parser, size_t index, bool may_be_file) {
  const char *argument = parser->options->charsets[index];
  stream *input = nullptr;
  snprintf(parser->place, sizeof parser->place, "charset -%zu %.200s", index + 1, argument);
  parser->line = bytes_of(argument);
  parser->at = 0;
  bool ok = true;
  if (may_be_file && (names_file(argument) || looks_like_path(argument, ".hcchr"))) {
    parser->line.size = 0;
    input = stream_open(argument, parser->error);
    ok = input && stream_line(input, &parser->line, parser->error) != STREAM_FAILED;
  }
  ok = ok && (parser->line.size > 0 || refuse(parser, 0, "the charset is empty")) &&
       take_charset(parser, &parser->custom[index]);
  stream_close(input);
  return ok;
}

static bool read_custom_charsets(mask_parser *parser, bool may_be_files) {
  for (size_t i = 0; i < CUSTOM_SETS; i++)
    if (parser->options->charsets[i] && !read_custom_charset(parser, i, may_be_files))
      return false;
  return true;
}

static bool read_mask(mask_parser *parser, bytes text) {
  snprintf(parser->place, sizeof parser->place, "mask '%.*s'", (int)smaller(text.size, 200), text.data);
  parser->line = text;
  parser->at = 0;
  return take_mask(parser);
}

bool mask_store_add(mask_store *store, bytes texts, const brine_guess_options *options, brine_error *error) {
  mask_parser parser = {.store = store, .options = options, .error = error};
  bool ok = read_custom_charsets(&parser, false);
  while (ok && texts.size > 0)
    ok = read_mask(&parser, bytes_split(&texts, ' '));
  return ok;
}

/* It may be a mistyped file, or hashcat's number of a hash type, and every hash would survive it. */
static void warn_of_single_guess(const char *argument, const brine_guess_options *options) {
  if (options->on_warning && !options->increment && !strchr(argument, '?'))
    options->on_warning(
        options->warning_context,
        text_is_number(bytes_of(argument))
            ? "-m takes a mask, so a number is a single guess; hash types are found from the file"
            : "a mask that has no '?' and names no file is a single guess");
}

bool mask_store_load(mask_store *store, const char *argument, const brine_guess_options *options,
                     brine_error *error) {
  mask_parser parser = {.store = store, .options = options, .error = error};
  const bool is_file =
      names_file(argument) || looks_like_path(argument, ".hcmask") ||
      (!strchr(argument, '?') && (strchr(argument, '/') || looks_like_path(argument, ".txt")));
  if (!is_file)
    warn_of_single_guess(argument, options);
  return read_custom_charsets(&parser, true) &&
         (is_file ? read_mask_file(&parser, argument) : read_mask(&parser, bytes_of(argument)));
}

static void free_list(mask_list *list) {
  for (size_t i = 0; i < list->masks.count; i++) {
    free(list->masks.items[i].sets);
    free(list->masks.items[i].shared);
  }
  free(list->masks.items);
}

void mask_store_free(mask_store *store) {
  free_list(&store->plain);
  free_list(&store->hybrid);
  arena_free(&store->characters);
}

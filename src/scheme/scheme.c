/* From a password field to a hash: takes off locks and labels, finds the row, and runs its parser. */
#include "base/text.h"
#include "scheme/spelling.h"

/* Every field meets most rows, and most differ in the first two bytes: too soon for a library call to pay. */
static bool row_fits(const spelling *row, bytes text) {
  const uint8_t *prefix = (const uint8_t *)row->prefix;
  const bool any_case = prefix[0] == '{';
  size_t size = 0;
  for (; prefix[size]; size++)
    if (size == text.size || (any_case ? lower_case(text.data[size]) != lower_case(prefix[size])
                                       : text.data[size] != prefix[size]))
      return false;
  return row->form == FORM_TEXT && (!row->fits || row->fits(bytes_after(text, size), &schemes[row->scheme]));
}

static const spelling *find_row(bytes text) {
  if (text.size < 2)
    return nullptr;
  for (const spelling *row = spellings; row < spellings + spelling_count; row++) {
    const uint8_t first = (uint8_t)row->prefix[0];
    if ((first == text.data[0] || first == '\0') && row_fits(row, text))
      return row;
  }
  return nullptr;
}

static bytes trimmed(bytes text, const char *characters) {
  const bytes unwanted = bytes_of(characters);
  while (text.size > 0 && bytes_contain(unwanted, text.data[0]))
    text = bytes_after(text, 1);
  while (text.size > 0 && bytes_contain(unwanted, text.data[text.size - 1]))
    text.size--;
  return text;
}

/* Linux writes `!` or `!!`, Solaris `*LK*`, FreeBSD `*LOCKED*`, and people `*`. MySQL's hashes start with a
 * `*` of their own, and a DES hash may have had its salt overwritten by one. */
static bytes without_lock(bytes text) {
  static const char *const locks[] = {"!", "*LK*", "*LOCKED*", "*"};
  for (size_t i = 0; i < COUNT_OF(locks); i++)
    while (bytes_start_with(text, locks[i]) && !find_row(text))
      text = bytes_after(text, strlen(locks[i]));
  return text;
}

static bool is_one_of(bytes text, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (text_is(text, words[i]))
      return true;
  return false;
}

/* Whether text that is no hash says that there is none. */
static bool says_disabled(bytes text, bool locked) {
  static const char *const alone[] = {"x", "NP", "NULL", "\\N"};
  static const char *const after_a_lock[] = {"",       "0",        "1",       "K",
                                             "locked", "disabled", "invalid", "unprovisioned"};
  enum { DJANGO_UNUSABLE_SIZE = 40 };
  const bytes word = trimmed(without_ageing(text), locked ? "!*" : "");
  if (is_one_of(word, alone, COUNT_OF(alone)))
    return true;
  return locked && (is_one_of(word, after_a_lock, COUNT_OF(after_a_lock)) ||
                    (text.size == DJANGO_UNUSABLE_SIZE && encoding_spells(&as_crypt64, text)));
}

/* A text with what surrounds its hash taken off. */
typedef struct {
  bytes text;
  const spelling *row, *label; /* each may be NULL */
  bool locked;
} unwrapped;

static void unlock(unwrapped *field) {
  const bytes text = without_lock(field->text);
  field->locked |= text.size < field->text.size;
  field->text = text;
  field->row = find_row(text);
}

static unwrapped unwrap(bytes text) {
  /* Columns of fixed width pad their values. */
  unwrapped field = {.text = trimmed(text, " \t")};
  unlock(&field);
  if (field.row && !field.row->parse) {
    field.label = field.row;
    field.text = bytes_after(field.text, strlen(field.label->prefix));
    unlock(&field);
  }
  if (field.row && !field.row->parse)
    field.row = nullptr;
  return field;
}

static void run_parser(scan *in, const spelling *row, bytes text) {
  in->whole = text;
  in->rest = bytes_after(text, strlen(row->prefix));
  scan_choose(in, row->scheme);
  in->hash.prepare = row->prepare;
  if (row->only_named)
    in->hash.algorithm = ALGORITHM_NONE;
  row->parse(in);
}

static parsed_field result_of(const scan *in) {
  if (in->unsupported) /* with no scheme, since there is no hash to grade */
    return (parsed_field){.kind = FIELD_UNSUPPORTED, .reason = in->fault};
  if (in->fault)
    return (parsed_field){.kind = FIELD_MALFORMED, .scheme = in->scheme, .reason = in->fault};
  if (in->hash.algorithm != ALGORITHM_NONE)
    return (parsed_field){.kind = FIELD_HASH, .scheme = in->scheme, .hash = in->hash};
  const bool clear = in->scheme == &schemes[SCHEME_PLAINTEXT];
  return (parsed_field){.kind = FIELD_UNSUPPORTED,
                        .scheme = in->scheme,
                        .hash = in->hash,
                        .reason = clear ? "the password is stored as clear text"
                                        : "Brine grades this kind of hash, but cannot test it"};
}

static parsed_field read_unwrapped(scan *in, const unwrapped *field) {
  if (field->row) {
    run_parser(in, field->row, field->text);
  } else if (says_disabled(field->text, field->locked)) {
    return (parsed_field){.kind = FIELD_DISABLED};
  } else if (field->label && field->label->scheme != SCHEME_NONE) {
    scan_choose(in, field->label->scheme);
    scan_require(in, false, "what follows the label is not the hash that it names");
  } else {
    scan_support(in, false, "not a hash that Brine recognises");
  }
  parsed_field parsed = result_of(in);
  parsed.locked = field->locked;
  return parsed;
}

static bool too_long(const password_field *field) {
  return field->parts[0].size > MAX_HASH_TEXT || field->parts[1].size > MAX_HASH_TEXT ||
         field->parts[2].size > MAX_HASH_TEXT;
}

static parsed_field read_field(scan *in, const password_field *field) {
  const bytes *parts = field->parts;
  if (!parts[0].data)
    return (parsed_field){.kind = FIELD_DISABLED};
  if (too_long(field))
    return (parsed_field){.kind = FIELD_MALFORMED, .reason = "the password field is longer than 8,192 bytes"};
  if (without_ageing(parts[0]).size == 0)
    return (parsed_field){.kind = FIELD_EMPTY};

  if (field->form == FORM_TEXT) {
    const unwrapped text = unwrap(parts[0]);
    return read_unwrapped(in, &text);
  }
  if (field->form == FORM_KEYCLOAK)
    parse_keycloak(in, parts[0], parts[1]);
  else
    parse_gitea(in, parts[0], parts[1], parts[2]);
  return result_of(in);
}

bool scheme_parse(const password_field *field, arena *scratch, parsed_field *parsed) {
  scan in = {.scratch = scratch};
  *parsed = read_field(&in, field);
  return !in.out_of_memory;
}

hash_likeness scheme_likeness(bytes text) {
  if (text.size == 0 || text.size > MAX_HASH_TEXT)
    return LIKE_NOTHING;
  const unwrapped field = unwrap(text);
  if (!field.row)
    return field.label ? LIKE_BROKEN : LIKE_NOTHING;

  arena scratch = {};
  scan in = {.scratch = &scratch};
  run_parser(&in, field.row, field.text);
  arena_free(&scratch);
  const bool valid = !in.fault || in.unsupported || in.out_of_memory;
  if (field.label || strlen(field.row->prefix) > (valid ? 0 : 1))
    return valid ? LIKE_HASH : LIKE_BROKEN;
  return valid ? LIKE_MAYBE : LIKE_NOTHING;
}

/* The hash in a word such as `ADMIN=$2b$...`, `ada:$6$...` or `pbkdf2_sha256$...`. */
static bool word_holds_hash(bytes word) {
  const uint8_t *dollar = memchr(word.data, '$', word.size);
  if (!dollar)
    return bytes_start_with(word, "{") && scheme_likeness(word) == LIKE_HASH;
  bytes rest = bytes_after(word, (size_t)(dollar - word.data));
  return scheme_likeness(word) == LIKE_HASH || scheme_likeness(bytes_split(&rest, ':')) == LIKE_HASH;
}

bool scheme_holds_hash(bytes text) {
  enum { SHORTEST = 20 };
  if (text.size < SHORTEST || (!bytes_contain(text, '$') && text.data[0] != '{'))
    return false;
  for (size_t start = 0, end = 0; end <= text.size; end++) {
    if (end < text.size && !bytes_contain(bytes_of(" \t\n\"'<>;|"), text.data[end]))
      continue;
    if (end - start >= SHORTEST && word_holds_hash((bytes){text.data + start, end - start}))
      return true;
    start = end + 1;
  }
  return false;
}

bool brine_get_scheme(size_t index, brine_scheme *listed) {
  if (index >= spelling_count)
    return false;
  const spelling *row = &spellings[index];
  const scheme *kind = &schemes[row->scheme];
  const bool testable = !row->only_named && (kind->algorithm != ALGORITHM_NONE || row->scheme == SCHEME_NONE);
  *listed = (brine_scheme){.name = kind->name,
                           .description = row->description,
                           .example = row->example,
                           .testable = testable,
                           .on_gpu = testable && kind->algorithm != ALGORITHM_CRYPT};
  return true;
}

/* The public reading functions: find an input's format, read it, and check that it gave something. */
#include "reader/reader.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "database/audit.h"
#include "reader/vocabulary.h"

#include <strings.h>

/* The format is found from the short head, or from the long one if that shows nothing. */
#define SHORT_HEAD (32 * KIB)
#define LONG_HEAD MIB

typedef struct {
  const char *name;
  bool (*read)(reading *job);
  bool (*recognise)(bytes head);
} format;

static const format formats[] = {
    {"json", json_read, json_recognise}, {"ldif", ldif_read, ldif_recognise},
    {"sql", sql_read, sql_recognise},    {"psql", aligned_read, aligned_recognise},
    {"jsonl", json_read, nullptr},       {"csv", csv_read, nullptr},
    {"tsv", csv_read, nullptr},          {"lines", lines_read, nullptr},
    {"shadow", lines_read, nullptr},     {"passwd", lines_read, nullptr},
    {"htpasswd", lines_read, nullptr},   {"user:hash", lines_read, nullptr},
    {"hashes", lines_read, nullptr},
};

static const format *format_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (strcasecmp(name, formats[i].name) == 0)
      return &formats[i];
  return nullptr;
}

static bool fail_unknown_format(const char *name, brine_error *error) {
  char known[COUNT_OF(formats) * 12], *end = known;
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), formats[i].name);
  return fail(error, "there is no input format '%s'; --input-format takes %s", name, known);
}

/* ---- Before reading ---- */

/* What a file is, and what to do about it, if it is not text that we can read. */
static const char *unreadable_kind(bytes head) {
  static const struct {
    size_t offset;
    bytes magic;
    const char *kind;
  } kinds[] = {
      {0, BYTES_LITERAL("PK\3\4"), "a ZIP archive or a spreadsheet; unpack it, or save it as CSV"},
      {0, BYTES_LITERAL("\xd0\xcf\x11\xe0"), "a spreadsheet; save it as CSV"},
      {0, BYTES_LITERAL("SQLite format 3\0"),
       "an SQLite database; give Brine the output of `sqlite3 FILE .dump`"},
      {0, BYTES_LITERAL("PGDMP"), "a pg_dump archive; give Brine the output of `pg_restore -f - FILE`"},
      {4, BYTES_LITERAL("1AY&SY"), "compressed with bzip2; unpack it first"},
      {257, BYTES_LITERAL("ustar"), "a tar archive; unpack it first"},
      {0, BYTES_LITERAL("<?xml"), "XML; export it as CSV or JSON"},
  };
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (head.size > kinds[i].offset &&
        bytes_equal(bytes_first(bytes_after(head, kinds[i].offset), kinds[i].magic.size), kinds[i].magic))
      return kinds[i].kind;

  const size_t zeros = text_count(head, 0);
  if (zeros > head.size / 4 && zeros < head.size / 8 * 7)
    return "binary, or UTF-16 with no byte-order mark; save it as UTF-8";
  size_t controls = 0;
  for (size_t i = 0; i < head.size; i++)
    controls += head.data[i] < ' ' && !is_blank(head.data[i]);
  return controls > head.size / 16 + 4 ? "binary, not text" : nullptr;
}

static bool take_head(reading *job, size_t size) {
  bytes ahead;
  if (!stream_peek(job->input, size + 1, &ahead, job->error))
    return false;
  job->head = bytes_first(ahead, size);
  const uint8_t *last_end = ahead.size > size ? memrchr(ahead.data, '\n', size) : nullptr;
  if (last_end)
    job->head.size = (size_t)(last_end - ahead.data);
  return true;
}

static bool check_text(reading *job) {
  if (!take_head(job, SHORT_HEAD))
    return false;
  const char *kind = unreadable_kind(job->head);
  if (kind)
    return fail(job->error, "%s: is %s", job->name, kind);
  /* The stream sees only plain cases: a spreadsheet that ends rows in CR may have LF inside a cell. */
  if (text_count(job->head, '\r') > 0 && !text_has(job->head, "\r\n") &&
      text_count(job->head, '\r') >= text_count(job->head, '\n'))
    stream_end_lines_at_cr(job->input);
  return true;
}

/* Lines have the name in field 1 and the hash in field 2; other numbers ask for a table. */
static bool options_need_table(const reading *job) {
  return (job->hash_field && strcmp(job->hash_field, "2") != 0) ||
         (job->account_field && strcmp(job->account_field, "1") != 0);
}

/* NULL if the head shows no sign of any. */
static const format *guess_format(const reading *job) {
  for (const format *each = formats; each->recognise; each++)
    if (each->recognise(job->head))
      return each;
  const unsigned as_lines = options_need_table(job) ? 0 : lines_score(job->head), as_csv = csv_score(job);
  if (as_lines + as_csv == 0)
    return nullptr;
  return format_named(as_csv > as_lines ? "csv" : "lines");
}

static bool find_format(reading *job, const format **chosen) {
  if (!check_text(job) || !take_head(job, SHORT_HEAD))
    return false;
  const format *found = guess_format(job);
  if (!found) {
    if (!take_head(job, LONG_HEAD))
      return false;
    found = guess_format(job);
  }
  if (!*chosen)
    *chosen = found ? found : format_named(job->hash_field || job->account_field ? "csv" : "lines");
  job->about->format = (*chosen)->name;
  return true;
}

/* ---- After reading ---- */

/* Prose and tables also split into names and unknown fields, but their names are not single words. */
static bool is_worth_auditing(const account *entry, bool is_lines) {
  if (entry->scheme || entry->verdict == BRINE_NO_PASSWORD)
    return true;
  if (entry->verdict == BRINE_DISABLED)
    return false;
  return !is_lines || (entry->name && entry->name[0] && !strpbrk(entry->name, " \t,;\"<>={}"));
}

static bool check_accounts(const reading *job, bool is_lines) {
  const size_t count = job->about->accounts;
  if (count == 0)
    return fail(job->error, "%s: holds no accounts", job->name);
  size_t worthy = 0, disabled = 0, recognised = 0;
  for (size_t i = job->db->accounts.count - count; i < job->db->accounts.count; i++) {
    const account *entry = &job->db->accounts.items[i];
    worthy += is_worth_auditing(entry, is_lines);
    disabled += entry->verdict == BRINE_DISABLED;
    recognised += entry->scheme || entry->verdict == BRINE_NO_PASSWORD;
  }
  if (recognised > 0 || 2 * worthy > count - disabled)
    return true;
  if (disabled < count)
    return fail(job->error,
                "%s: holds no password hashes that Brine recognises; for a table, use --hash-field",
                job->name);
  if (strcmp(job->about->format, "passwd") == 0)
    return true; /* its shadow file may follow; see database_unshadow */
  return fail(job->error, "%s: has nothing to audit: none of its accounts has a password hash", job->name);
}

/* YAML, sqlite3's line mode and the like split into accounts too, but those are all called `password`. */
static bool check_names(const reading *job) {
  enum { SAMPLE = 1000 };
  const account *entry = job->db->accounts.items + job->db->accounts.count - job->about->accounts;
  size_t hashes = 0, keys = 0;
  for (const account *end = entry + smaller(job->about->accounts, SAMPLE); entry < end; entry++) {
    if (!entry->scheme || !entry->name)
      continue;
    const column_role role = role_of(bytes_of(entry->name));
    hashes++;
    keys += role == ROLE_PASSWORD || role == ROLE_HASH;
  }
  return 2 * keys <= hashes ||
         fail(job->error, "%s: has one field a line; export it as CSV or JSON, or use --input-format",
              job->name);
}

static bool read_stream(brine_audit *audit, const char *name, stream *input,
                        const brine_input_options *options, brine_error *error) {
  const brine_input_options asked = options ? *options : (brine_input_options){};
  const format *chosen = asked.format ? format_named(asked.format) : nullptr;
  if (asked.format && !chosen)
    return fail_unknown_format(asked.format, error);

  reading job = {.db = &audit->db,
                 .input = input,
                 .name = stream_name(input),
                 .about = database_add_input(&audit->db, name, error),
                 .hash_field = asked.hash_field,
                 .account_field = asked.account_field,
                 .error = error};
  if (!job.about)
    return false;
  const size_t hashes = job.db->hashes.count;
  stream_limit_expansion(input);
  if (find_format(&job, &chosen) && chosen->read(&job) && check_accounts(&job, chosen->read == lines_read) &&
      (asked.format || check_names(&job)))
    return true;
  database_drop_input(job.db, hashes);
  return false;
}

bool brine_read_file(brine_audit *audit, const char *path, const brine_input_options *options,
                     brine_error *error) {
  stream *input = stream_open(path, error);
  const bool done = input && read_stream(audit, path, input, options, error);
  stream_close(input);
  return done;
}

bool brine_read_memory(brine_audit *audit, const char *name, const void *data, size_t size,
                       const brine_input_options *options, brine_error *error) {
  stream *input = stream_open_memory(name, (bytes){data, size}, error);
  const bool done = input && read_stream(audit, name, input, options, error);
  stream_close(input);
  return done;
}

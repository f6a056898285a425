/* LDIF (RFC 2849), as slapcat and ldapsearch write it. Each entry is a row. */
#include "base/error.h"
#include "base/text.h"
#include "reader/sheet.h"

#include <sodium.h>

#define MOST_LINES_BEFORE_ENTRY 100
#define LONGEST_NAME 64

typedef struct {
  sheet sheet;
  sheet_table *entries;
  byte_array unfolded, decoded;
  uint64_t line; /* where the unfolded line starts */
  bool in_entry;
  bool after_dn; /* with no empty line since */
} ldif;

bool ldif_recognise(bytes head) {
  bytes line;
  for (size_t i = 0; i < MOST_LINES_BEFORE_ENTRY && text_next_unquoted_line(&head, &line);
       i += line.data[0] != '#')
    if (text_starts(line, "dn:: ") || (text_starts(line, "dn:") && bytes_contain(line, '=') &&
                                       scheme_likeness(bytes_after(line, strlen("dn:"))) == LIKE_NOTHING))
      return true;
  return false;
}

static bool start_entry(ldif *to) {
  to->in_entry = true;
  return sheet_start_row(&to->sheet, (sheet_row){.table = to->entries, .line = to->line});
}

static bool decode(ldif *to, bytes *value, const char **damage) {
  const bytes text = bytes_after(*value, 1);
  to->decoded.count = 0;
  if (!array_reserve(&to->decoded, text.size + 1))
    return fail_memory(to->sheet.job->error);
  if (sodium_base642bin(to->decoded.items, text.size, (const char *)text.data, text.size,
                        " \t=", &to->decoded.count, nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0)
    *damage = "the password is not valid Base64";
  *value = byte_array_view(&to->decoded);
  return true;
}

static bool take_attribute(ldif *to) {
  bytes value = text_trim(byte_array_view(&to->unfolded));
  to->unfolded.count = 0;
  if (value.size == 0 || value.data[0] == '#' || text_is(value, "-"))
    return true;
  const bytes whole = value;
  bytes name = bytes_split(&value, ':');
  name = bytes_split(&name, ';'); /* options follow, as in userPassword;binary */
  if (!to->after_dn && role_of(name) == ROLE_NONE && is_account_line(whole)) {
    to->in_entry = false;
    return sheet_pass_line(&to->sheet, to->line, whole);
  }
  to->after_dn |= text_is(name, "dn");
  if (!value.data) {
    if (to->in_entry)
      sheet_damage_row(&to->sheet, "the entry has a line that is not an attribute");
    return true;
  }
  if ((!to->in_entry || text_is(name, "dn")) && !start_entry(to))
    return false;

  column *field = sheet_find_column(&to->sheet, to->entries, name, 0);
  if (!field)
    return false;
  if (text_is(name, "uid")) /* a directory's login, even where it is a number */
    field->role = ROLE_LOGIN;
  const char *damage = bytes_start_with(value, "<") ? "the password is kept in another file" : nullptr;
  if (bytes_start_with(value, ":") && !decode(to, &value, &damage))
    return false;
  if (damage && field->role == ROLE_PASSWORD)
    sheet_damage_row(&to->sheet, damage);
  return sheet_put(&to->sheet, field, damage ? bytes_of("") : value);
}

static bool names_password(bytes attribute) {
  attribute = bytes_first(attribute, LONGEST_NAME);
  return role_of(bytes_split(&attribute, ':')) == ROLE_PASSWORD;
}

static bool take_line(ldif *to, bytes line) {
  const reading *job = to->sheet.job;
  if (bytes_start_with(line, " ")) {
    line = bytes_after(line, 1);
    /* A space before the fold may be part of a name, but never of a hash. */
    const bytes start = byte_array_view(&to->unfolded);
    while (to->unfolded.count > 0 && start.data[to->unfolded.count - 1] == ' ' && names_password(start))
      to->unfolded.count--;
  } else {
    if (!take_attribute(to))
      return false;
    to->line = stream_line_number(job->input);
    to->after_dn &= line.size > 0;
  }
  /* The rest of a photograph or a certificate is of no use. */
  return to->unfolded.count > 2 * SHEET_LONGEST_VALUE || byte_array_append(&to->unfolded, line) ||
         fail_memory(job->error);
}

bool ldif_read(reading *job) {
  ldif to = {.sheet = {.job = job, .kind = SHEET_ONE_TABLE}};
  to.entries = sheet_find_table(&to.sheet, bytes_of(""));
  bool ok = to.entries;
  if (ok)
    to.entries->is_sparse = true;
  bytes line;
  stream_status status = STREAM_FAILED;
  while (ok && (status = stream_line(job->input, &line, job->error)) == STREAM_GOT)
    ok = take_line(&to, line);
  ok = ok && status == STREAM_END && take_attribute(&to);
  free(to.unfolded.items);
  free(to.decoded.items);
  return sheet_finish(&to.sheet, ok);
}

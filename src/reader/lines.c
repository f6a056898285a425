/* One account a line: shadow, passwd, master.passwd, htpasswd, `user:hash` and bare hashes. Each
 * line is taken by its own shape, so that files which were joined together still work. */
#include "base/text.h"
#include "reader/reader.h"

#define MOST_COLONS_IN_HASH 4

/* The fields that follow the password. */
enum { PASSWD_FIELDS = 5, PASSWD_GECOS = 2, SHADOW_FIELDS = 7, MASTER_FIELDS = 8, MASTER_GECOS = 5 };

typedef struct {
  bytes name; /* data is NULL for a bare hash */
  bytes password;
  hash_likeness likeness;
  bytes tail; /* the fields after the password */
  size_t tail_fields;
} entry;

static bytes field_at(bytes fields, size_t index) {
  for (size_t i = 0; i < index; i++)
    bytes_split(&fields, ':');
  return bytes_split(&fields, ':');
}

static bool is_system_entry(const entry *found) {
  const bytes number = field_at(found->tail, 0); /* the user's id, or the day of the last change */
  return found->tail_fields >= PASSWD_FIELDS && (number.size == 0 || text_is_number(number));
}

/* Takes the password from the start of `fields`: the fewest fields that make a hash, else one. */
static entry take_password(bytes name, bytes fields) {
  entry best = {};
  bytes tail = fields;
  for (size_t colons = 0; tail.data && colons <= MOST_COLONS_IN_HASH && best.likeness != LIKE_HASH;
       colons++) {
    const bytes last = bytes_split(&tail, ':');
    const bytes password = text_trim(bytes_first(fields, (size_t)(last.data - fields.data) + last.size));
    const hash_likeness likeness = scheme_likeness(password);
    const bool is_whole_and_broken = !tail.data && likeness == LIKE_BROKEN && best.likeness == LIKE_NOTHING;
    if (colons == 0 || likeness == LIKE_HASH || is_whole_and_broken)
      best = (entry){name, password, likeness, tail, 0};
  }
  best.tail_fields = best.tail.data ? text_count(best.tail, ':') + 1 : 0;
  return best;
}

static entry split_line(bytes line) {
  bytes fields = line;
  const bytes name = text_trim(bytes_split(&fields, ':'));
  if (!fields.data)
    return take_password((bytes){}, line);

  entry named = take_password(name, fields);
  if (named.likeness == LIKE_HASH)
    return named;
  /* A hash may have colons of its own, or be followed by its password, as in a potfile. */
  const entry bare = take_password((bytes){}, line);
  const bool is_named = named.likeness != LIKE_NOTHING || is_system_entry(&named);
  if (bare.likeness == LIKE_HASH || (bare.likeness == LIKE_BROKEN && !is_named))
    return (entry){.password = bare.password, .likeness = bare.likeness};
  return named;
}

/* False for empty rows and comments, and for NIS's `+` and `-` lines unless they bring a hash. */
static bool find_entry(bytes line, entry *found) {
  if (text_span(line, ":") == line.size || line.data[0] == '#')
    return false;
  *found = split_line(line);
  if ((line.data[0] != '+' && line.data[0] != '-') || found->likeness != LIKE_NOTHING)
    return true;
  return found->tail_fields == 0 && found->password.size > 1 && found->name.data;
}

bool is_account_line(bytes line) {
  entry found;
  return find_entry(text_trim(line), &found) && (scheme_holds_hash(line) || is_system_entry(&found) ||
                                                 (found.name.data && found.likeness != LIKE_NOTHING));
}

unsigned lines_score(bytes head) {
  unsigned score = 0;
  entry found;
  for (bytes line; text_next_line(&head, &line);)
    if (find_entry(line, &found))
      score += split_score(is_system_entry(&found) ? LIKE_HASH : found.likeness, found.name.data);
  return score;
}

/* What most of the hashes at the head stand in. */
static const char *commonest_shape(bytes head) {
  enum { NAMED, BARE, SHADOW, PASSWD, SHAPES };
  static const char *const names[SHAPES] = {"user:hash", "hashes", "shadow", "passwd"};
  size_t counts[SHAPES] = {}, best = NAMED;
  entry found;
  for (bytes line; text_next_line(&head, &line);) {
    if (!find_entry(line, &found) || (found.likeness == LIKE_NOTHING && !is_system_entry(&found)))
      continue;
    size_t shape = found.name.data ? NAMED : BARE;
    if (is_system_entry(&found))
      shape = found.tail_fields == SHADOW_FIELDS ? SHADOW : PASSWD;
    if (++counts[shape] > counts[best])
      best = shape;
  }
  return names[best];
}

static bytes gecos_of(const entry *found) {
  if (found->tail_fields == PASSWD_FIELDS)
    return field_at(found->tail, PASSWD_GECOS);
  return found->tail_fields == MASTER_FIELDS ? field_at(found->tail, MASTER_GECOS) : (bytes){};
}

static bool runs_on(const entry *found) {
  for (bytes tail = found->tail; found->tail_fields > MASTER_FIELDS && tail.data;)
    if (scheme_likeness(bytes_split(&tail, ':')) != LIKE_NOTHING)
      return true;
  return false;
}

/* Words above the first account. Among bare hashes they may be a password, and so they count. */
static bool is_title(bytes line, const entry *found, bool is_system_file) {
  return bytes_contain(line, ' ') && found->likeness == LIKE_NOTHING && !scheme_holds_hash(line) &&
         (is_system_file ? !is_system_entry(found) : !found->name.data);
}

bool lines_read(reading *job) {
  if (strcmp(job->about->format, "lines") == 0)
    job->about->format = commonest_shape(job->head);
  const char *format = job->about->format;
  const bool is_system_file = strcmp(format, "shadow") == 0 || strcmp(format, "passwd") == 0;
  const bool is_bare_file = strcmp(format, "hashes") == 0;

  bytes line;
  stream_status status;
  while ((status = stream_line(job->input, &line, job->error)) == STREAM_GOT) {
    entry found;
    if (!find_entry(text_trim(line), &found))
      continue;
    if (job->about->accounts == 0 && !is_bare_file && is_title(text_trim(line), &found, is_system_file))
      continue;
    /* Among bare hashes, this may be a clear-text password with a colon in it. */
    if (is_bare_file && found.likeness == LIKE_NOTHING && !is_system_entry(&found))
      found = (entry){.password = text_trim(line)};
    record row = {.line = stream_line_number(job->input),
                  .name = found.name,
                  .about = gecos_of(&found),
                  .password.parts = {found.password},
                  .empty_opens = is_system_file || is_system_entry(&found)};
    if (found.likeness == LIKE_NOTHING && found.name.data && scheme_holds_hash(line))
      row = (record){.line = row.line, .damage = "the hash is not the line's second field; see --hash-field"};
    if (!database_add(job->db, &row, job->error) || (runs_on(&found) && !add_run_on_account(job, row.line)))
      return false;
  }
  return status == STREAM_END;
}

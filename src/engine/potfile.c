/* Pot files have lines of hash:password, where both may have colons of their own. */
#include "base/error.h"
#include "base/hex_word.h"
#include "engine/claims.h"
#include "input/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base64.h>
#include <unistd.h>

/* More than any spelling has. */
#define MOST_COLONS_IN_HASH 5

typedef struct {
  run *r;
  lookup by_mark;
  arena scratch;
  byte_array password;
} pot_reader;

static uint64_t mark_code(bytes digest) {
  return lookup_code(bytes_first(digest, 8), 0);
}

/* Both programs respell hashes (John writes `$2b$` as `$2a$`), so only the digest's start is compared:
 * the library has the last word anyway. */
static bool claim(pot_reader *reader, bytes hash_text, bytes password) {
  static const char john_django[] = "$django$*1*";
  if (bytes_start_with(hash_text, john_django))
    hash_text = bytes_after(hash_text, strlen(john_django));
  parsed_field parsed;
  arena_reset(&reader->scratch);
  if (!scheme_parse(&(password_field){.parts = {hash_text}}, &reader->scratch, &parsed))
    return false;
  if (parsed.kind != FIELD_HASH)
    return true;

  run *r = reader->r;
  uint32_t hash;
  for (lookup_search search = lookup_start(&reader->by_mark, mark_code(parsed.hash.digest));
       lookup_next(&search, &hash);) {
    if (digest_mark(r->db->hashes.items[hash].spec.digest) != digest_mark(parsed.hash.digest))
      continue;
    reader->password.count = 0;
    if (!hex_word_decode(password, &reader->password) ||
        !hits_add_claim(r, HIT_FROM_POTFILE, hash, byte_array_view(&reader->password), nullptr))
      return false;
  }
  return true;
}

static bool read_line(pot_reader *reader, bytes line) {
  bytes password = line;
  for (size_t colons = 0; colons <= MOST_COLONS_IN_HASH; colons++) {
    bytes_split(&password, ':');
    if (!password.data)
      break;
    if (!claim(reader, bytes_first(line, line.size - password.size - 1), password))
      return false;
  }
  return true;
}

static bool read_claims(run *r, stream *input, brine_error *error) {
  pot_reader reader = {.r = r};
  bool kept = true;
  for (uint32_t hash = 0; kept && hash < r->db->hashes.count; hash++)
    kept = !target_of(r, hash) ||
           lookup_add(&reader.by_mark, mark_code(r->db->hashes.items[hash].spec.digest), hash);
  bytes line;
  stream_status status = STREAM_GOT;
  while (kept && !run_is_over(r) && (status = stream_line(input, &line, error)) == STREAM_GOT)
    kept = read_line(&reader, line);
  lookup_free(&reader.by_mark);
  arena_free(&reader.scratch);
  free(reader.password.items);
  return (kept || fail_memory(error)) && status != STREAM_FAILED;
}

static bool open_for_appending(potfile *pot, brine_error *error) {
  const int file = open(pot->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  pot->out = file < 0 ? nullptr : fdopen(file, "a+");
  if (!pot->out) {
    error_set(error, "%s: %s", pot->path, strerror(errno));
    if (file >= 0)
      close(file);
  }
  return pot->out;
}

static bool ready_to_append(potfile *pot, stream *input, brine_error *error) {
  bytes head;
  if (!stream_peek(input, 1, &head, error))
    return false;
  if (!stream_is_plain(input))
    return fail(error,
                "%s: is compressed or UTF-16, so --reveal cannot add to it; unpack it or save it as UTF-8",
                pot->path);
  /* An unfinished last line would swallow our first. */
  const bool unfinished = fseek(pot->out, -1, SEEK_END) == 0 && fgetc(pot->out) != '\n';
  fseek(pot->out, 0, SEEK_END);
  if (unfinished)
    fputc('\n', pot->out);
  return true;
}

bool potfile_open(potfile *pot, run *r, const char *path, brine_error *error) {
  *pot = (potfile){.path = path};
  stream *input = !r->reveal || open_for_appending(pot, error) ? stream_open(path, error) : nullptr;
  const bool ok = input && (!r->reveal || ready_to_append(pot, input, error)) && read_claims(r, input, error);
  stream_close(input);
  return ok;
}

static void write_base64(FILE *out, char before, bytes data, bool padded) {
  fputc(before, out);
  for (size_t at = 0; at < data.size; at += 3) {
    const bytes group = bytes_first(bytes_after(data, at), 3);
    char text[4];
    base64_encode_raw(text, group.size, group.data);
    fwrite(text, 1, padded ? sizeof text : group.size + 1, out);
  }
}

/* Keycloak and Gitea spread a hash over several fields, so theirs are spelt as hashcat takes them. */
static void write_hash(FILE *out, const stored_hash *hash) {
  const hash_spec *spec = &hash->spec;
  if (hash->text) {
    fputs(hash->text + strspn(hash->text, "!"), out);
    return;
  }
  const bool argon2 = spec->algorithm == ALGORITHM_ARGON2;
  if (argon2)
    fprintf(out, "$argon2%s$v=%u$m=%u,t=%u,p=%u", (const char *[]){"d", "i", "id"}[spec->variant],
            spec->version, spec->memory_kib, spec->iterations, spec->lanes);
  else
    fprintf(out, "%s:%u",
            (const char *[]){"sha1", "sha256", "sha512"}[spec->algorithm - ALGORITHM_PBKDF2_SHA1],
            spec->iterations);
  write_base64(out, argon2 ? '$' : ':', spec->salt, !argon2);
  write_base64(out, argon2 ? '$' : ':', spec->digest, !argon2);
}

static bool write_entry(FILE *out, const stored_hash *hash) {
  bytes password = {hash->result.password, hash->result.password_size};
  bool plain = !bytes_start_with(password, "$HEX[");
  for (size_t i = 0; i < password.size; i++)
    plain &= password.data[i] >= ' ' && password.data[i] <= '~' && password.data[i] != ':';
  byte_array hex = {};
  const bool spelt = plain || hex_word_encode(password, &hex);
  if (spelt) {
    password = plain ? password : byte_array_view(&hex);
    write_hash(out, hash);
    fprintf(out, ":%.*s\n", (int)password.size, (const char *)password.data);
  }
  free(hex.items);
  /* A line at a time, so that another program's lines cannot land inside one. */
  return spelt && fflush(out) == 0;
}

void potfile_append(potfile *pot, run *r) {
  for (; pot->out && pot->written < r->found_hashes.count; pot->written++) {
    const uint32_t index = r->found_hashes.items[pot->written];
    const stored_hash *hash = &r->db->hashes.items[index];
    if (hash->result.origin == BRINE_ORIGIN_POTFILE || hash->result.unconfirmed ||
        r->hashes[index].in_potfile)
      continue;
    r->hashes[index].in_potfile = true;
    if (!write_entry(pot->out, hash)) {
      brine_error error;
      error_set(&error, "%s: %s", pot->path, strerror(errno));
      run_fail(r, &error);
      potfile_close(pot);
    }
  }
}

void potfile_close(potfile *pot) {
  if (pot->out)
    fclose(pot->out);
  pot->out = nullptr;
}

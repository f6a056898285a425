/* A parser's place in a hash. The first fault sticks and later calls are harmless, so a parser reads as a
 * plain list of its fields. Faults are static text, and never quote the input. */
#pragma once

#include "scheme/catalogue.h"
#include "scheme/encoding.h"

/* The limits; docs/schemes.md and the faults' texts state them. */
#define MAX_HASH_TEXT 8192
#define MAX_PART_SIZE 1024 /* bytes of a salt, a digest or associated data */
#define MAX_ITERATIONS INT32_MAX
#define MAX_MEMORY_KIB (UINT32_C(1) << 30)

typedef struct {
  bytes whole; /* with the prefix */
  bytes rest;  /* not yet read */
  arena *scratch;

  const scheme *scheme;
  hash_spec hash;
  const char *fault;
  bool unsupported; /* the fault is ours: the hash may well be valid */
  bool out_of_memory;
} scan;

/* Sets the scheme, with its algorithm and variant. */
void scan_choose(scan *in, scheme_id chosen);

/* Notes a fault unless `holds`. True if there has been none so far. */
bool scan_require(scan *in, bool holds, const char *fault);

/* The same for a hash that is well formed, but that Brine cannot compute. */
bool scan_support(scan *in, bool holds, const char *reason);

/* Passes over `text` if it comes next. */
bool scan_skip(scan *in, const char *text);

/* What stands before the next separator, which it passes; with none, all the rest. */
bytes scan_field(scan *in, uint8_t separator);

/* The next `size` bytes, or as many as there are. */
bytes scan_take(scan *in, size_t size);
bytes scan_rest(scan *in);

/* Scratch memory; NULL, with a fault, if there is none. */
uint8_t *scan_room(scan *in, size_t size);

/* Text in base 10 or 16, from `least` to `most`. After a fault it gives `least`. */
uint32_t scan_number(scan *in, bytes text, unsigned base, uint32_t least, uint32_t most, const char *fault);

/* Which part of a hash is being decoded, for the faults' texts. */
typedef enum { PART_SALT, PART_DIGEST, PART_DATA } hash_part;

void scan_check_alphabet(scan *in, bytes text, const encoding *code, hash_part part);

/* Gives no bytes after a fault. */
bytes scan_decode(scan *in, bytes text, const encoding *code, hash_part part);

/* Each sets that field of the hash. */
void scan_iterations(scan *in, bytes text, unsigned base);
void scan_set_iterations(scan *in, int64_t count);
void scan_salt(scan *in, bytes text, const encoding *code);
void scan_digest(scan *in, bytes text, const encoding *code, size_t least, size_t most);

/* A digest of the scheme's usual size. */
void scan_usual_digest(scan *in, bytes text, const encoding *code);

/* A digest that stays text, of the scheme's usual number of characters. */
void scan_digest_text(scan *in, bytes text, const encoding *code);

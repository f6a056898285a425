/* Spellings of scrypt and yescrypt. As in crypt.c, those for libxcrypt are held to its bounds. */
#include "scheme/spelling.h"

#include "base/number.h"

static const char bad_parameters[] =
    "the parameters are cut short or have a character outside their alphabet";

/* `lane_size` is what each of the p lanes needs beside its block. */
static void set_costs(scan *in, uint32_t log2_n, uint32_t r, uint32_t p, uint64_t lane_size) {
  scan_require(in, log2_n >= 2 && log2_n <= 31, "N must be a power of two from 4 to 2,147,483,648");
  if (!scan_require(in, r >= 1 && p >= 1 && (uint64_t)r * p < 1U << 30,
                    "r times p must be from 1 to 1,073,741,823"))
    return;
  const uint64_t blocks = r * ((UINT64_C(1) << log2_n) + p + 2);
  const uint64_t memory_kib = divide_up(blocks, KIB / 128) + divide_up(p * lane_size, KIB);
  scan_require(in, memory_kib <= MAX_MEMORY_KIB, "the parameters ask for more than 1 TiB of memory");
  in->hash.version = (uint8_t)log2_n;
  in->hash.iterations = r;
  in->hash.lanes = p;
  in->hash.memory_kib = (uint32_t)memory_kib;
}

static uint32_t scan_decimal(scan *in, bytes text) {
  return scan_number(in, text, 10, 0, UINT32_MAX, "N, r and p must be decimal numbers of at most 32 bits");
}

void scan_scrypt_costs(scan *in, bytes n, bytes r, bytes p) {
  const uint32_t blocks = scan_decimal(in, n), block_size = scan_decimal(in, r), lanes = scan_decimal(in, p);
  set_costs(in, __builtin_popcount(blocks) == 1 ? floor_log2(blocks) : 0, block_size, lanes, 0);
}

static uint32_t scan_crypt64_number(scan *in, size_t size) {
  const bytes text = scan_take(in, size);
  scan_require(in, text.size == size && encoding_spells(&as_crypt64, text), bad_parameters);
  return crypt64_number(text);
}

/* yescrypt's numbers take one to six characters, highest first; the first also tells how many. */
static uint32_t scan_yescrypt_number(scan *in, uint32_t least) {
  static const uint8_t first_characters[] = {48, 8, 4, 2, 1, 1}; /* how many start a number of each length */
  uint32_t value = scan_crypt64_number(in, 1);
  unsigned more = 0;
  for (; value >= first_characters[more]; more++) {
    value -= first_characters[more];
    least += (uint32_t)first_characters[more] << 6 * more;
  }
  while (more-- > 0)
    value = value << 6 | scan_crypt64_number(in, 1);
  return least + value;
}

static void scan_yescrypt_costs(scan *in) {
  enum { CLASSIC = 0, WRITE_ONCE = 1, USUAL = 47 };
  enum { HAS_P = 1, HAS_T = 2 };
  const uint32_t flavour = scan_yescrypt_number(in, 0);
  const uint32_t log2_n = scan_yescrypt_number(in, 1), r = scan_yescrypt_number(in, 1);
  const uint32_t has = bytes_start_with(in->rest, "$") ? 0 : scan_yescrypt_number(in, 1);
  const uint32_t p = has & HAS_P ? scan_yescrypt_number(in, 2) : 1;
  if (has & HAS_T)
    scan_yescrypt_number(in, 1);

  scan_support(in, has <= (HAS_P | HAS_T), "libxcrypt cannot compute yescrypt with upgrades or a ROM");
  scan_support(in, flavour == USUAL || flavour == WRITE_ONCE || (flavour == CLASSIC && !(has & HAS_T)),
               "libxcrypt cannot compute this flavour of yescrypt");
  scan_require(in, scan_skip(in, "$"), "a $ must follow the parameters");
  set_costs(in, log2_n, r, p, 13 * KIB);
  if (flavour == USUAL)
    scan_require(in, UINT64_C(1) << in->hash.version >= UINT64_C(4) * p, "N must be at least 4 times p");
}

/* Each four characters are three bytes, low bits first. */
static bytes scan_yescrypt_salt(scan *in) {
  const bytes text = scan_field(in, '$');
  const size_t size = text.size * 6 / 8;
  scan_check_alphabet(in, text, &as_crypt64, PART_SALT);
  scan_require(in, size <= 64, "the salt is longer than 64 bytes");
  uint8_t *salt = scan_room(in, size);
  if (!salt)
    return text;
  uint32_t group = 0;
  for (size_t i = 0; i < size; i++) {
    if (i % 3 == 0)
      group = crypt64_number(bytes_first(bytes_after(text, i / 3 * 4), 4));
    salt[i] = (uint8_t)group;
    group >>= 8;
  }
  scan_require(in, text.size % 4 != 1 && group == 0, "the salt is cut short or badly encoded");
  return (bytes){salt, size};
}

void parse_yescrypt(scan *in) {
  scan_yescrypt_costs(in);
  scan_crypt_digest(in, scan_yescrypt_salt(in));
}

void parse_scrypt(scan *in) {
  const uint32_t log2_n = scan_crypt64_number(in, 1);
  const uint32_t r = scan_crypt64_number(in, 5), p = scan_crypt64_number(in, 5);
  set_costs(in, log2_n, r, p, 0);
  const bytes salt = scan_field(in, '$');
  scan_check_alphabet(in, salt, &as_crypt64, PART_SALT);
  scan_require(in, salt.size <= 128, "the salt is longer than 128 characters");
  scan_crypt_digest(in, salt);
}

void parse_werkzeug_scrypt(scan *in) {
  const bytes n = scan_field(in, ':'), r = scan_field(in, ':'), p = scan_field(in, '$');
  scan_scrypt_costs(in, n, r, p);
  scan_salt(in, scan_field(in, '$'), &as_text);
  scan_digest(in, scan_rest(in), &as_hex, 64, 64);
}

void parse_django_scrypt(scan *in) {
  const bytes n = scan_field(in, '$'), salt = scan_field(in, '$');
  const bytes r = scan_field(in, '$'), p = scan_field(in, '$');
  scan_scrypt_costs(in, n, r, p);
  scan_salt(in, salt, &as_text);
  scan_digest(in, scan_rest(in), &as_base64, 64, 64);
}

static uint32_t scan_labelled(scan *in, const char *label, uint8_t separator) {
  scan_require(in, scan_skip(in, label), "the parameters must be ln, r and p, in that order");
  return scan_decimal(in, scan_field(in, separator));
}

void parse_phc_scrypt(scan *in) {
  const uint32_t log2_n = scan_labelled(in, "ln=", ',');
  const uint32_t r = scan_labelled(in, "r=", ','), p = scan_labelled(in, "p=", '$');
  set_costs(in, log2_n, r, p, 0);
  scan_salt(in, scan_field(in, '$'), &as_dotted_base64);
  scan_digest(in, scan_rest(in), &as_dotted_base64, 16, MAX_PART_SIZE);
}

#include "guess/seeds.h"

#include "base/text.h"
#include "guess/code_table.h"

#define LONGEST_FIELD 128 /* the rest of a longer one is no name */
#define MOST_PARTS 6
#define MOST_FIELDS 16
#define SHORTEST_NUMBER 4

/* The text is gone over once for each tier, so that a word lands in the best one that has it. */
typedef struct {
  seed_words *seeds;
  seed_tier tier;
  code_table seen;
  bool failed;
} drawing;

typedef struct {
  uint8_t data[2 * LONGEST_FIELD];
  size_t size;
} phrase;

static bytes view(const phrase *text) {
  return (bytes){text->data, text->size};
}

static void extend(phrase *text, bytes more) {
  more = bytes_first(more, sizeof text->data - text->size);
  memcpy(text->data + text->size, more.data, more.size);
  text->size += more.size;
}

/* The first character, in UTF-8. */
static bytes initial(bytes text) {
  size_t size = 1;
  while (size < text.size && (text.data[size] & 0xc0) == 0x80)
    size++;
  return bytes_first(text, size);
}

/* Lower case, for ASCII and for Latin-1's letters in UTF-8. */
static void lower_into(phrase *made, bytes text) {
  made->size = 0;
  extend(made, text);
  for (size_t i = 0; i < made->size; i++) {
    const uint8_t c = made->data[i];
    if (is_upper(c) || (i > 0 && made->data[i - 1] == 0xc3 && c >= 0x80 && c <= 0x9e && c != 0x97))
      made->data[i] |= 0x20;
  }
}

/* People type their names without accents. */
static void unaccent_into(phrase *made, bytes text) {
  static const char bases[] = /* of U+00C0 to U+017F */
      "aaaaaaaceeeeiiiidnoooooxouuuuytsaaaaaaaceeeeiiiidnooooo/ouuuuyty"
      "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
      "lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
  made->size = 0;
  for (size_t i = 0; i < text.size; i++) {
    const uint8_t c = text.data[i];
    if (c >= 0xc3 && c <= 0xc5 && i + 1 < text.size && (text.data[i + 1] & 0xc0) == 0x80)
      made->data[made->size++] = (uint8_t)bases[(c - 0xc3) * 64 + (text.data[++i] & 0x3f)];
    else
      made->data[made->size++] = c;
  }
}

static void add_as_written(drawing *work, seed_tier tier, bytes word) {
  if (tier != work->tier || word.size == 0 || code_table_find(&work->seen, guess_code(word)))
    return;
  byte_array *lines = &work->seeds->tiers[tier];
  work->failed |= !code_table_add(&work->seen, guess_code(word), 0) || !byte_array_append(lines, word) ||
                  !array_push(lines, '\n');
}

/* The variations supply ASCII capitals. */
static void add(drawing *work, seed_tier tier, bytes word) {
  if (tier != work->tier || word.size == 0)
    return;
  phrase lower, plain;
  lower_into(&lower, word);
  add_as_written(work, tier, view(&lower));
  unaccent_into(&plain, view(&lower));
  if (plain.size < lower.size)
    add_as_written(work, tier, view(&plain));
  if (word.data[0] >= 0x80)
    add_as_written(work, tier, word);
}

static void add_pair(drawing *work, seed_tier tier, bytes first, const char *between, bytes second) {
  if (tier != work->tier)
    return;
  phrase pair;
  pair.size = 0;
  extend(&pair, first);
  extend(&pair, bytes_of(between));
  extend(&pair, second);
  add(work, tier, view(&pair));
}

/* Runs of letters, which also end where camelCase has a capital. O'Brien is one. */
static size_t split_name(bytes name, phrase parts[MOST_PARTS]) {
  size_t count = 0;
  uint8_t last = ' ';
  for (size_t i = 0; i < name.size; i++) {
    const uint8_t c = name.data[i];
    if (c == '\'')
      continue;
    const bool begins = count == 0 || !is_letter(last) || (is_lower(last) && is_upper(c));
    last = c;
    if (!is_letter(c))
      continue;
    if (begins && count == MOST_PARTS)
      break;
    if (begins)
      parts[count++].size = 0;
    extend(&parts[count - 1], (bytes){&c, 1});
  }
  return count;
}

static void draw_parts(drawing *work, bytes name) {
  phrase parts[MOST_PARTS], joined, initials;
  joined.size = initials.size = 0;
  const size_t count = split_name(name, parts);
  for (size_t i = 0; i < count; i++) {
    const bytes part = view(&parts[i]);
    if (part.size > 1)
      add(work, i == 0 || i == count - 1 ? SEED_PART : SEED_JOINED, part);
    extend(&joined, part);
    extend(&initials, initial(part));
  }
  if (count < 2)
    return;
  const bytes first = view(&parts[0]), last = view(&parts[count - 1]);
  add(work, SEED_JOINED, view(&joined));
  add_pair(work, SEED_JOINED, first, "", last);
  add_pair(work, SEED_JOINED, initial(first), "", last);
  add_as_written(work, SEED_RARE, view(&joined));
  add(work, SEED_RARE, view(&initials));
  add_pair(work, SEED_RARE, last, "", first);
  add_pair(work, SEED_RARE, first, "", initial(last));
  add_pair(work, SEED_RARE, first, ".", last);
}

static void draw_number(drawing *work, bytes text) {
  phrase digits;
  digits.size = 0;
  for (size_t i = 0; i < text.size; i++)
    if (is_digit(text.data[i]))
      extend(&digits, (bytes){&text.data[i], 1});
  if (digits.size >= SHORTEST_NUMBER)
    add(work, SEED_JOINED, view(&digits));
}

static void draw_field(drawing *work, bytes field) {
  bytes domain = field;
  bytes name = bytes_split(&domain, '@');
  if (domain.data) {
    add(work, SEED_PHRASE, field);
    add_as_written(work, SEED_PHRASE, field);
    add(work, SEED_JOINED, bytes_split(&domain, '.'));
  }
  const uint8_t *backslash = memrchr(name.data, '\\', name.size); /* DOMAIN\account */
  if (backslash) {
    add_as_written(work, SEED_PHRASE, name);
    name = bytes_after(name, (size_t)(backslash - name.data) + 1);
  }
  const seed_tier tier = bytes_contain(name, ' ') ? SEED_PHRASE : SEED_WHOLE;
  add(work, tier, name);
  add_as_written(work, tier, name);
  if (work->tier == SEED_PART || work->tier == SEED_JOINED || work->tier == SEED_RARE)
    draw_parts(work, name);
  if (work->tier == SEED_JOINED)
    draw_number(work, name);
}

bool seeds_draw(seed_words *seeds, bytes lines) {
  drawing work = {.seeds = seeds};
  for (; work.tier < SEED_TIERS; work.tier++)
    for (bytes rest = lines; rest.size > 0 && !work.failed;) {
      bytes line = bytes_split(&rest, '\n');
      add_as_written(&work, SEED_PHRASE, bytes_first(line, LONGEST_FIELD));
      for (size_t i = 0; i < MOST_FIELDS && line.size > 0; i++)
        draw_field(&work, text_trim(bytes_first(bytes_split(&line, ','), LONGEST_FIELD)));
    }
  code_table_free(&work.seen);
  return !work.failed;
}

void seeds_free(seed_words *seeds) {
  for (size_t i = 0; i < SEED_TIERS; i++)
    free(seeds->tiers[i].items);
}

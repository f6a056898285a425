/* A function that reaches outside the word, or would make it too long, leaves it as it is. */
#include "base/number.h"
#include "guess/rule.h"
#include "guess/short_copy.h"

/* What one function of a rule leaves for a later one. */
typedef struct {
  size_t found, size;
  uint8_t word[RULE_MAX_RESULT];
} rule_memory;

static uint8_t lower(uint8_t c) {
  return (uint8_t)(c - 'A') < 26 ? c | 0x20 : c;
}

static uint8_t upper(uint8_t c) {
  return (uint8_t)(c - 'a') < 26 ? c ^ 0x20 : c;
}

static uint8_t toggled(uint8_t c) {
  return (uint8_t)((c | 0x20) - 'a') < 26 ? c ^ 0x20 : c;
}

static inline size_t recase(uint8_t *word, size_t size, uint8_t (*first)(uint8_t), uint8_t (*rest)(uint8_t)) {
  if (size > 0)
    word[0] = first(word[0]);
  for (size_t i = 1; i < size; i++)
    word[i] = rest(word[i]);
  return size;
}

static size_t title(uint8_t *word, size_t size, uint8_t separator) {
  bool begins = true;
  for (size_t i = 0; i < size; i++) {
    const uint8_t c = word[i];
    word[i] = begins ? upper(c) : lower(c);
    begins = c == separator;
  }
  return size;
}

/* Where a character stands after `skipped` earlier ones; `size` if nowhere. */
static size_t find(const uint8_t *word, size_t size, uint8_t c, size_t skipped) {
  size_t at = 0;
  while (at < size && (word[at] != c || skipped-- > 0))
    at++;
  return at;
}

static size_t put(uint8_t *word, size_t size, size_t at, uint8_t c) {
  if (at < size)
    word[at] = c;
  return size;
}

/* The character at `at`, or any if there is none. */
static uint8_t get(const uint8_t *word, size_t size, size_t at) {
  return at < size ? word[at] : 0;
}

static size_t toggle_at(uint8_t *word, size_t size, size_t at) {
  return put(word, size, at, toggled(get(word, size, at)));
}

static size_t copy_within(uint8_t *word, size_t size, size_t to, size_t from) {
  return from < size ? put(word, size, to, word[from]) : size;
}

static size_t swap(uint8_t *word, size_t size, size_t a, size_t b) {
  if (a < size && b < size) {
    const uint8_t kept = word[a];
    word[a] = word[b];
    word[b] = kept;
  }
  return size;
}

static size_t reverse(uint8_t *word, size_t size) {
  for (size_t i = 0; i < size / 2; i++)
    swap(word, size, i, size - 1 - i);
  return size;
}

static size_t rotate_left(uint8_t *word, size_t size) {
  const uint8_t first = get(word, size, 0);
  if (size > 1)
    short_copy(word, word + 1, size - 1);
  return put(word, size, size - 1, first);
}

static size_t rotate_right(uint8_t *word, size_t size) {
  const uint8_t last = get(word, size, size - 1);
  if (size > 1)
    short_copy(word + 1, word, size - 1);
  return put(word, size, 0, last);
}

static size_t omit(uint8_t *word, size_t size, size_t at, size_t count) {
  if (at >= size || at + count > size)
    return size;
  short_copy(word + at, word + at + count, size - at - count);
  return size - count;
}

static size_t extract(uint8_t *word, size_t size, size_t at, size_t count) {
  if (at >= size || at + count > size)
    return size;
  short_copy(word, word + at, count);
  return count;
}

/* Opens a gap, in which the bytes that were there still stand. */
static bool widen(uint8_t *word, size_t size, size_t at, size_t count) {
  if (at > size || size + count > RULE_MAX_RESULT)
    return false;
  if (at < size)
    short_copy(word + at + count, word + at, size - at);
  return true;
}

static size_t insert(uint8_t *word, size_t size, size_t at, uint8_t c) {
  if (!widen(word, size, at, 1))
    return size;
  word[at] = c;
  return size + 1;
}

/* Repeats the character at `at`. */
static size_t stretch(uint8_t *word, size_t size, size_t at, size_t times) {
  if (at >= size || !widen(word, size, at + 1, times))
    return size;
  memset(word + at + 1, word[at], times);
  return size + times;
}

/* Doubles `count` characters from `at` on. */
static size_t double_part(uint8_t *word, size_t size, size_t at, size_t count) {
  return count <= size && widen(word, size, at, count) ? size + count : size;
}

static size_t repeat(uint8_t *word, size_t size, size_t times) {
  if (size * (times + 1) > RULE_MAX_RESULT)
    return size;
  for (size_t i = 1; i <= times; i++)
    memcpy(word + i * size, word, size);
  return size * (times + 1);
}

static size_t reflect(uint8_t *word, size_t size) {
  return size + reverse(word + size, repeat(word, size, 1) - size);
}

static size_t double_each(uint8_t *word, size_t size) {
  if (2 * size > RULE_MAX_RESULT)
    return size;
  for (size_t i = size; i-- > 0;)
    word[2 * i] = word[2 * i + 1] = word[i];
  return 2 * size;
}

static size_t replace(uint8_t *word, size_t size, uint8_t from, uint8_t to) {
  for (size_t i = 0; i < size; i++)
    word[i] = word[i] == from ? to : word[i];
  return size;
}

static size_t purge(uint8_t *word, size_t size, uint8_t c) {
  size_t kept = 0;
  for (size_t i = 0; i < size; i++) {
    word[kept] = word[i];
    kept += word[i] != c;
  }
  return kept;
}

static size_t memorise(rule_memory *memory, const uint8_t *word, size_t size) {
  memory->size = smaller(size, sizeof memory->word);
  memcpy(memory->word, word, memory->size);
  return size;
}

/* Unlike the other functions, those that use the memory reject a word that they do not fit. */
static size_t recall(const rule_memory *memory, size_t from, size_t count, uint8_t *word, size_t size,
                     size_t at) {
  if (count == 0 || from + count > memory->size || !widen(word, size, at, count))
    return RULE_REJECTED;
  memcpy(word + at, memory->word + from, count);
  return size + count;
}

static size_t keep_if(bool passes, size_t size) {
  return passes ? size : RULE_REJECTED;
}

static size_t require(rule_memory *memory, const uint8_t *word, size_t size, uint8_t c, size_t times) {
  memory->found = times > 0 ? find(word, size, c, times - 1) : 0;
  return keep_if(times == 0 || memory->found < size, size);
}

static inline size_t apply_step(const rule_step *step, uint8_t *word, size_t size, rule_memory *memory) {
  const uint8_t x = step->arguments[0], y = step->arguments[1];
  size_t n = x, m = y, k = step->arguments[2];
  if (step->found_at) {
    n = step->found_at & 1 ? memory->found : n;
    m = step->found_at & 2 ? memory->found : m;
    k = step->found_at & 4 ? memory->found : k;
  }
  // clang-format off
  switch (step->name) {
  case 'l': return recase(word, size, lower, lower);
  case 'u': return recase(word, size, upper, upper);
  case 'c': return recase(word, size, upper, lower);
  case 'C': return recase(word, size, lower, upper);
  case 't': return recase(word, size, toggled, toggled);
  case 'T': return toggle_at(word, size, n);
  case '3': return toggle_at(word, size, find(word, size, y, n) + 1);
  case 'E': return title(word, size, ' ');
  case 'e': return title(word, size, x);

  case '$': return insert(word, size, size, x);
  case '^': return insert(word, size, 0, x);
  case 'i': return insert(word, size, n, y);
  case 'd': return repeat(word, size, 1);
  case 'p': return repeat(word, size, n);
  case 'f': return reflect(word, size);
  case 'q': return double_each(word, size);
  case 'z': return stretch(word, size, 0, n);
  case 'Z': return stretch(word, size, size - 1, n);
  case 'y': return double_part(word, size, 0, n);
  case 'Y': return double_part(word, size, size - n, n);

  case '[': return omit(word, size, 0, 1);
  case ']': return size - (size > 0);
  case 'D': return omit(word, size, n, 1);
  case 'O': return omit(word, size, n, m);
  case 'x': return extract(word, size, n, m);
  case '@': return purge(word, size, x);
  case '\'': return smaller(size, n);

  case 'r': return reverse(word, size);
  case '{': return rotate_left(word, size);
  case '}': return rotate_right(word, size);
  case 'k': return swap(word, size, 0, 1);
  case 'K': return swap(word, size, size - 2, size - 1);
  case '*': return swap(word, size, n, m);

  case 's': return replace(word, size, x, y);
  case 'o': return put(word, size, n, y);
  case 'L': return put(word, size, n, (uint8_t)(get(word, size, n) << 1));
  case 'R': return put(word, size, n, get(word, size, n) >> 1);
  case '+': return put(word, size, n, (uint8_t)(get(word, size, n) + 1));
  case '-': return put(word, size, n, (uint8_t)(get(word, size, n) - 1));
  case '.': return copy_within(word, size, n, n + 1);
  case ',': return copy_within(word, size, n, n - 1);

  case 'M': return memorise(memory, word, size);
  case '4': return recall(memory, 0, memory->size, word, size, size);
  case '6': return recall(memory, 0, memory->size, word, size, 0);
  case 'X': return recall(memory, n, m, word, size, k);

  case 'Q': return keep_if(!bytes_equal((bytes){word, size}, (bytes){memory->word, memory->size}), size);
  case '<': return keep_if(size <= n, size);
  case '>': return keep_if(size >= n, size);
  case '_': return keep_if(size == n, size);
  case '!': return keep_if(find(word, size, x, 0) == size, size);
  case '(': return keep_if(size > 0 && word[0] == x, size);
  case ')': return keep_if(size > 0 && word[size - 1] == x, size);
  case '=': return keep_if(n < size && word[n] == y, size);
  case '/': return require(memory, word, size, x, 1);
  case '%': return require(memory, word, size, y, n);
  default: return size;
  }
  // clang-format on
}

[[gnu::flatten]] size_t rule_apply(const rule_set *rules, uint64_t number, uint8_t *word, size_t size) {
  rule_memory memory;
  memory.found = memory.size = 0;
  if (rules->recalls)
    memorise(&memory, word, size);
  for (size_t i = 0; i < rules->files.count; i++) {
    const rule_file *file = &rules->files.items[i];
    uint64_t rule = number;
    if (i + 1 < rules->files.count) {
      number = rule / file->starts.count;
      rule %= file->starts.count;
    }
    for (const rule_step *step = &file->steps.items[file->starts.items[rule]]; step->name; step++)
      if ((size = apply_step(step, word, size, &memory)) == RULE_REJECTED)
        return size;
  }
  return size;
}

/* What rules do to a word, on the host and on a GPU. A function that reaches outside the word, or would make
 * it too long, leaves it as it is. Unrolled loops would cost a GPU's driver a second to compile. */
#ifndef BRINE_RULE_FUNCTIONS_H
#define BRINE_RULE_FUNCTIONS_H

#include "dialect.h"
#include "rules.h"

#if ON_GPU
#define RULE_ROOM (RULE_MAX_RESULT + 1)

KERNEL_INLINE void move_bytes(u8 *to, const u8 *from, u32 size) {
  if (to < from) {
    NO_UNROLL
    for (u32 i = 0; i < size; i++)
      to[i] = from[i];
  } else {
    NO_UNROLL
    for (u32 i = size; i > 0; i--)
      to[i - 1] = from[i - 1];
  }
}
#else
#include "guess/short_copy.h"
#define RULE_ROOM (RULE_MAX_RESULT + SHORT_COPY)
#define move_bytes short_copy
#endif

/* What one function of a rule leaves for a later one. */
typedef struct {
  u32 found, size;
  u8 text[RULE_ROOM];
} rule_memory;

KERNEL_INLINE u8 lower(u8 c) {
  return (u8)(c - 'A') < 26 ? c | 0x20 : c;
}

KERNEL_INLINE u8 upper(u8 c) {
  return (u8)(c - 'a') < 26 ? c ^ 0x20 : c;
}

KERNEL_INLINE u8 toggled(u8 c) {
  return (u8)((c | 0x20) - 'a') < 26 ? c ^ 0x20 : c;
}

typedef enum { TO_LOWER, TO_UPPER, TO_OTHER } case_change;

KERNEL_INLINE u8 in_case(u8 c, case_change change) {
  return change == TO_LOWER ? lower(c) : change == TO_UPPER ? upper(c) : toggled(c);
}

KERNEL_INLINE u32 recase(u8 *text, u32 size, case_change first, case_change rest) {
  if (size > 0)
    text[0] = in_case(text[0], first);
  NO_UNROLL
  for (u32 i = 1; i < size; i++)
    text[i] = in_case(text[i], rest);
  return size;
}

KERNEL_INLINE u32 title(u8 *text, u32 size, u8 separator) {
  bool begins = true;
  NO_UNROLL
  for (u32 i = 0; i < size; i++) {
    const u8 c = text[i];
    text[i] = begins ? upper(c) : lower(c);
    begins = c == separator;
  }
  return size;
}

/* Where a character stands after `skipped` earlier ones; `size` if nowhere. */
KERNEL_INLINE u32 find(const u8 *text, u32 size, u8 c, u32 skipped) {
  u32 at = 0;
  NO_UNROLL
  while (at < size && (text[at] != c || skipped-- > 0))
    at++;
  return at;
}

KERNEL_INLINE u32 put(u8 *text, u32 size, u32 at, u8 c) {
  if (at < size)
    text[at] = c;
  return size;
}

/* The character at `at`, or any if there is none. */
KERNEL_INLINE u8 get(const u8 *text, u32 size, u32 at) {
  return at < size ? text[at] : 0;
}

KERNEL_INLINE u32 toggle_at(u8 *text, u32 size, u32 at) {
  return put(text, size, at, toggled(get(text, size, at)));
}

KERNEL_INLINE u32 copy_within(u8 *text, u32 size, u32 to, u32 from) {
  return from < size ? put(text, size, to, text[from]) : size;
}

KERNEL_INLINE u32 swap(u8 *text, u32 size, u32 a, u32 b) {
  if (a < size && b < size) {
    const u8 kept = text[a];
    text[a] = text[b];
    text[b] = kept;
  }
  return size;
}

KERNEL_INLINE u32 reverse(u8 *text, u32 size) {
  NO_UNROLL
  for (u32 i = 0; i < size / 2; i++)
    swap(text, size, i, size - 1 - i);
  return size;
}

KERNEL_INLINE u32 turn_left(u8 *text, u32 size) {
  const u8 first = get(text, size, 0);
  if (size > 1)
    move_bytes(text, text + 1, size - 1);
  return put(text, size, size - 1, first);
}

KERNEL_INLINE u32 turn_right(u8 *text, u32 size) {
  const u8 last = get(text, size, size - 1);
  if (size > 1)
    move_bytes(text + 1, text, size - 1);
  return put(text, size, 0, last);
}

KERNEL_INLINE u32 omit(u8 *text, u32 size, u32 at, u32 count) {
  if (at >= size || at + count > size)
    return size;
  move_bytes(text + at, text + at + count, size - at - count);
  return size - count;
}

KERNEL_INLINE u32 extract(u8 *text, u32 size, u32 at, u32 count) {
  if (at >= size || at + count > size)
    return size;
  move_bytes(text, text + at, count);
  return count;
}

/* Opens a gap, in which the bytes that were there still stand. */
KERNEL_INLINE bool widen(u8 *text, u32 size, u32 at, u32 count) {
  if (at > size || size + count > RULE_MAX_RESULT)
    return false;
  if (at < size)
    move_bytes(text + at + count, text + at, size - at);
  return true;
}

KERNEL_INLINE u32 insert(u8 *text, u32 size, u32 at, u8 c) {
  if (!widen(text, size, at, 1))
    return size;
  text[at] = c;
  return size + 1;
}

/* Repeats the character at `at`. */
KERNEL_INLINE u32 stretch(u8 *text, u32 size, u32 at, u32 times) {
  if (at >= size || !widen(text, size, at + 1, times))
    return size;
  NO_UNROLL
  for (u32 i = 1; i <= times; i++)
    text[at + i] = text[at];
  return size + times;
}

/* Doubles `count` characters from `at` on. */
KERNEL_INLINE u32 double_part(u8 *text, u32 size, u32 at, u32 count) {
  return count <= size && widen(text, size, at, count) ? size + count : size;
}

KERNEL_INLINE u32 repeat(u8 *text, u32 size, u32 times) {
  if (size * (times + 1) > RULE_MAX_RESULT)
    return size;
  NO_UNROLL
  for (u32 i = 1; i <= times; i++)
    move_bytes(text + size * i, text, size);
  return size * (times + 1);
}

KERNEL_INLINE u32 reflect(u8 *text, u32 size) {
  return size + reverse(text + size, repeat(text, size, 1) - size);
}

KERNEL_INLINE u32 double_each(u8 *text, u32 size) {
  if (2 * size > RULE_MAX_RESULT)
    return size;
  NO_UNROLL
  for (u32 i = size; i-- > 0;)
    text[2 * i] = text[2 * i + 1] = text[i];
  return 2 * size;
}

KERNEL_INLINE u32 replace(u8 *text, u32 size, u8 from, u8 to) {
  NO_UNROLL
  for (u32 i = 0; i < size; i++)
    text[i] = text[i] == from ? to : text[i];
  return size;
}

KERNEL_INLINE u32 purge(u8 *text, u32 size, u8 c) {
  u32 kept = 0;
  NO_UNROLL
  for (u32 i = 0; i < size; i++) {
    text[kept] = text[i];
    kept += text[i] != c;
  }
  return kept;
}

KERNEL_INLINE u32 memorise(rule_memory *memory, const u8 *text, u32 size) {
  memory->size = size < RULE_MAX_RESULT ? size : RULE_MAX_RESULT;
  move_bytes(memory->text, text, memory->size);
  return size;
}

/* Unlike the other functions, those that use the memory reject a word that they do not fit. */
KERNEL_INLINE u32 recall(const rule_memory *memory, u32 from, u32 count, u8 *text, u32 size, u32 at) {
  if (count == 0 || from + count > memory->size || !widen(text, size, at, count))
    return RULE_REJECTED;
  NO_UNROLL
  for (u32 i = 0; i < count; i++)
    text[at + i] = memory->text[from + i];
  return size + count;
}

KERNEL_INLINE bool is_memorised(const rule_memory *memory, const u8 *text, u32 size) {
  bool equal = size == memory->size;
  NO_UNROLL
  for (u32 i = 0; equal && i < size; i++)
    equal = text[i] == memory->text[i];
  return equal;
}

KERNEL_INLINE u32 keep_if(bool passes, u32 size) {
  return passes ? size : RULE_REJECTED;
}

KERNEL_INLINE u32 require(rule_memory *memory, const u8 *text, u32 size, u8 c, u32 times) {
  memory->found = times > 0 ? find(text, size, c, times - 1) : 0;
  return keep_if(times == 0 || memory->found < size, size);
}

KERNEL_INLINE u32 apply_step(GLOBAL const rule_step *action, u8 *text, u32 size, rule_memory *memory) {
  const u8 x = action->arguments[0], y = action->arguments[1];
  u32 n = x, m = y, k = action->arguments[2];
  if (action->found_at) {
    n = action->found_at & 1 ? memory->found : n;
    m = action->found_at & 2 ? memory->found : m;
    k = action->found_at & 4 ? memory->found : k;
  }
  // clang-format off
  switch (action->name) {
  case 'l': return recase(text, size, TO_LOWER, TO_LOWER);
  case 'u': return recase(text, size, TO_UPPER, TO_UPPER);
  case 'c': return recase(text, size, TO_UPPER, TO_LOWER);
  case 'C': return recase(text, size, TO_LOWER, TO_UPPER);
  case 't': return recase(text, size, TO_OTHER, TO_OTHER);
  case 'T': return toggle_at(text, size, n);
  case '3': return toggle_at(text, size, find(text, size, y, n) + 1);
  case 'E': return title(text, size, ' ');
  case 'e': return title(text, size, x);

  case '$': return insert(text, size, size, x);
  case '^': return insert(text, size, 0, x);
  case 'i': return insert(text, size, n, y);
  case 'd': return repeat(text, size, 1);
  case 'p': return repeat(text, size, n);
  case 'f': return reflect(text, size);
  case 'q': return double_each(text, size);
  case 'z': return stretch(text, size, 0, n);
  case 'Z': return stretch(text, size, size - 1, n);
  case 'y': return double_part(text, size, 0, n);
  case 'Y': return double_part(text, size, size - n, n);

  case '[': return omit(text, size, 0, 1);
  case ']': return size - (size > 0);
  case 'D': return omit(text, size, n, 1);
  case 'O': return omit(text, size, n, m);
  case 'x': return extract(text, size, n, m);
  case '@': return purge(text, size, x);
  case '\'': return size < n ? size : n;

  case 'r': return reverse(text, size);
  case '{': return turn_left(text, size);
  case '}': return turn_right(text, size);
  case 'k': return swap(text, size, 0, 1);
  case 'K': return swap(text, size, size - 2, size - 1);
  case '*': return swap(text, size, n, m);

  case 's': return replace(text, size, x, y);
  case 'o': return put(text, size, n, y);
  case 'L': return put(text, size, n, (u8)(get(text, size, n) << 1));
  case 'R': return put(text, size, n, get(text, size, n) >> 1);
  case '+': return put(text, size, n, (u8)(get(text, size, n) + 1));
  case '-': return put(text, size, n, (u8)(get(text, size, n) - 1));
  case '.': return copy_within(text, size, n, n + 1);
  case ',': return copy_within(text, size, n, n - 1);

  case 'M': return memorise(memory, text, size);
  case '4': return recall(memory, 0, memory->size, text, size, size);
  case '6': return recall(memory, 0, memory->size, text, size, 0);
  case 'X': return recall(memory, n, m, text, size, k);

  case 'Q': return keep_if(!is_memorised(memory, text, size), size);
  case '<': return keep_if(size <= n, size);
  case '>': return keep_if(size >= n, size);
  case '_': return keep_if(size == n, size);
  case '!': return keep_if(find(text, size, x, 0) == size, size);
  case '(': return keep_if(size > 0 && text[0] == x, size);
  case ')': return keep_if(size > 0 && text[size - 1] == x, size);
  case '=': return keep_if(n < size && text[n] == y, size);
  case '/': return require(memory, text, size, x, 1);
  case '%': return require(memory, text, size, y, n);
  default: return size;
  }
  // clang-format on
}

/* Changes a word that has RULE_ROOM in place. Returns its new size, or RULE_REJECTED. */
KERNEL_INLINE u32 rule_run(GLOBAL const rule_step *rule, u8 *text, u32 size, rule_memory *memory) {
  NO_UNROLL
  for (; rule->name && size != RULE_REJECTED; rule++)
    size = apply_step(rule, text, size, memory);
  return size;
}

/* Takes one file's rule out of the number of a rule from each file. The first file's changes fastest. */
KERNEL_INLINE u32 rule_of_file(u64 *number, u32 file_rules, bool is_last) {
  if (is_last)
    return (u32)*number;
  const u32 rule = (u32)(*number % file_rules);
  *number /= file_rules;
  return rule;
}

#endif

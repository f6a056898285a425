/* Small tests on ASCII text and lines. None depends on the locale. */
#pragma once

#include "base/bytes.h"

static inline bool is_blank(uint8_t byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_digit(uint8_t byte) {
  return byte >= '0' && byte <= '9';
}

static inline bool is_upper(uint8_t byte) {
  return byte >= 'A' && byte <= 'Z';
}

static inline bool is_lower(uint8_t byte) {
  return byte >= 'a' && byte <= 'z';
}

static inline uint8_t lower_case(uint8_t byte) {
  return is_upper(byte) ? (uint8_t)(byte + ('a' - 'A')) : byte;
}

/* Bytes outside ASCII count as letters. */
static inline bool is_letter(uint8_t byte) {
  return byte >= 0x80 || is_lower(lower_case(byte));
}

/* Also takes off a BOM, which files that were joined together have in their middle. */
static inline bytes text_trim(bytes text) {
  if (bytes_start_with(text, "\xef\xbb\xbf"))
    text = bytes_after(text, 3);
  while (text.size > 0 && is_blank(text.data[0]))
    text = bytes_after(text, 1);
  while (text.size > 0 && is_blank(text.data[text.size - 1]))
    text.size--;
  return text;
}

/* How many leading bytes are among `allowed`. */
static inline size_t text_span(bytes text, const char *allowed) {
  size_t size = 0;
  while (size < text.size && text.data[size] != 0 && strchr(allowed, text.data[size]))
    size++;
  return size;
}

static inline bool text_is_number(bytes text) {
  return text.size > 0 && text_span(text, "0123456789") == text.size;
}

static inline size_t text_count(bytes text, uint8_t byte) {
  size_t count = 0;
  for (size_t i = 0; i < text.size; i++)
    count += text.data[i] == byte;
  return count;
}

static inline bool text_has(bytes text, const char *part) {
  return text.size > 0 && memmem(text.data, text.size, part, strlen(part));
}

/* These two ignore letter case. */
static inline bool text_starts(bytes text, const char *prefix) {
  size_t i = 0;
  while (prefix[i] && i < text.size && lower_case(text.data[i]) == lower_case((uint8_t)prefix[i]))
    i++;
  return !prefix[i];
}

static inline bool text_is(bytes text, const char *word) {
  return text.size == strlen(word) && text_starts(text, word);
}

/* How tables show a database's NULL. */
static inline bool text_is_null(bytes text) {
  return text_is(text, "NULL") || text_is(text, "\\N") || text_is(text, "(null)");
}

/* Takes the next line that is not blank out of `rest`, trimmed. False if there is none. */
static inline bool text_next_line(bytes *rest, bytes *line) {
  while (rest->data) {
    *line = text_trim(bytes_split(rest, '\n'));
    if (line->size > 0)
      return true;
  }
  return false;
}

/* The same, but it passes over the lines that start inside a quoted field, should the text be CSV. */
static inline bool text_next_unquoted_line(bytes *rest, bytes *line) {
  if (!text_next_line(rest, line))
    return false;
  bytes inner;
  for (size_t quotes = text_count(*line, '"'); quotes % 2 == 1 && text_next_line(rest, &inner);)
    quotes += text_count(inner, '"');
  return true;
}

static inline bytes text_without_cr(bytes line) {
  return bytes_first(line, line.size - (line.size > 0 && line.data[line.size - 1] == '\r'));
}

#include "reader/sql_lexer.h"

#include "base/error.h"
#include "base/text.h"
#include "reader/sheet.h"

#include <inttypes.h>

#define END (-1)
#define LONGEST_DOLLAR_TAG 64
#define LINE_AHEAD 512

static int refill_and_look(sql_lexer *from, size_t ahead) {
  stream_skip(from->job->input, from->at);
  from->at = 0;
  from->failed = from->failed || !stream_peek(from->job->input, ahead + 1, &from->window, from->job->error);
  if (from->failed)
    from->window.size = 0;
  return ahead < from->window.size ? from->window.data[ahead] : END;
}

static inline int look(sql_lexer *from, size_t ahead) {
  return from->at + ahead < from->window.size ? from->window.data[from->at + ahead]
                                              : refill_and_look(from, ahead);
}

static inline int take(sql_lexer *from) {
  const int next = look(from, 0);
  from->at += next != END;
  from->line += next == '\n';
  return next;
}

static void keep(sql_lexer *from, bytes more) {
  if (from->text.count <= SHEET_LONGEST_VALUE && !byte_array_append(&from->text, more))
    from->failed = !fail_memory(from->job->error);
}

static void keep_byte(sql_lexer *from, int byte) {
  if (from->text.count <= SHEET_LONGEST_VALUE && !array_push(&from->text, (uint8_t)byte))
    from->failed = !fail_memory(from->job->error);
}

static void fail_unclosed(sql_lexer *from, const char *what) {
  if (!from->failed)
    error_set(from->job->error, "%s: is cut short, or the %s at line %" PRIu64 " is not closed",
              from->job->name, what, from->token_line);
  from->failed = true;
}

static void assume_dialect(sql_lexer *from, sql_dialect dialect) {
  if (from->dialect == SQL_UNKNOWN)
    from->dialect = dialect;
}

static void skip_block_comment(sql_lexer *from) {
  if (look(from, 2) == '!')
    assume_dialect(from, SQL_MYSQL);
  take(from);
  take(from);
  int next;
  while ((next = take(from)) != END && (next != '*' || look(from, 0) != '/'))
    ;
  if (take(from) == END)
    fail_unclosed(from, "comment");
}

/* psql's own commands, which start with a backslash, count as comments. */
static void skip_blanks_and_comments(sql_lexer *from) {
  for (int next; (next = look(from, 0)) != END;) {
    from->token_line = from->line;
    if (is_blank((uint8_t)next)) {
      take(from);
    } else if ((next == '-' && look(from, 1) == '-') || next == '\\' ||
               (next == '#' && from->dialect != SQL_STANDARD)) {
      while ((next = take(from)) != END && next != '\n')
        ;
    } else if (next == '/' && look(from, 1) == '*') {
      skip_block_comment(from);
    } else {
      return;
    }
  }
}

uint8_t sql_unescape(uint8_t character) {
  static const char names[] = "0bfnrtvZ", meanings[] = "\0\b\f\n\r\t\v\x1a";
  const char *name = character ? strchr(names, character) : nullptr;
  return name ? (uint8_t)meanings[name - names] : character;
}

/* Called after a backslash in a string. With no sign of the dialect, only \' can be told apart. */
static bool backslash_escapes(sql_lexer *from, sql_dialect dialect) {
  if (dialect != SQL_UNKNOWN)
    return dialect == SQL_MYSQL;
  const int after = look(from, 1);
  return look(from, 0) == '\\' || (look(from, 0) == '\'' && after != ',' && after != ')');
}

static void read_quoted(sql_lexer *from, int closer, sql_dialect dialect) {
  take(from);
  for (;;) {
    const bytes rest = bytes_after(from->window, from->at);
    size_t plain = 0;
    while (plain < rest.size && rest.data[plain] != closer && rest.data[plain] != '\\' &&
           rest.data[plain] != '\n')
      plain++;
    keep(from, bytes_first(rest, plain));
    from->at += plain;

    int next = take(from);
    if (next == END) {
      fail_unclosed(from, "quote");
      return;
    }
    if (next == closer && look(from, 0) != closer)
      return;
    if (next == closer)
      take(from);
    else if (next == '\\' && backslash_escapes(from, dialect))
      next = sql_unescape((uint8_t)take(from));
    keep_byte(from, next);
  }
}

static inline bool is_word_byte(int byte) {
  return byte != END && (is_letter((uint8_t)byte) || is_digit((uint8_t)byte) || byte == '_');
}

/* PostgreSQL's $tag$...$tag$. False if none starts here. */
static bool read_dollar_quoted(sql_lexer *from) {
  int tag[LONGEST_DOLLAR_TAG] = {'$'};
  size_t size = 1;
  for (; size < LONGEST_DOLLAR_TAG - 1 && is_word_byte(look(from, size)); size++)
    tag[size] = look(from, size);
  if (from->dialect == SQL_MYSQL || look(from, size) != '$')
    return false;
  tag[size++] = '$';
  from->at += size;

  for (;;) {
    size_t same = 0;
    while (same < size && look(from, same) == tag[same])
      same++;
    if (same == size) {
      from->at += size;
      return true;
    }
    const int next = take(from);
    if (next == END) {
      fail_unclosed(from, "quote");
      return true;
    }
    keep_byte(from, next);
  }
}

static token_kind read_word(sql_lexer *from) {
  while (is_word_byte(look(from, 0))) {
    const size_t start = from->at;
    while (from->at < from->window.size && is_word_byte(from->window.data[from->at]))
      from->at++;
    keep(from, (bytes){from->window.data + start, from->at - start});
  }
  const bytes word = byte_array_view(&from->text);
  const bool is_hex = text_is(word, "X"), has_escapes = text_is(word, "E");
  if ((is_hex || has_escapes) && look(from, 0) == '\'') {
    from->text.count = 0;
    keep(from, bytes_of(is_hex ? "0x" : ""));
    read_quoted(from, '\'', SQL_MYSQL);
    return TOKEN_STRING;
  }
  if (text_is(word, "PRAGMA") || text_is(word, "standard_conforming_strings") || text_is(word, "dbo"))
    assume_dialect(from, SQL_STANDARD);
  else if (text_is(word, "DELIMITER") || text_is(word, "SQL_MODE"))
    assume_dialect(from, SQL_MYSQL);
  return TOKEN_WORD;
}

static token_kind read_token(sql_lexer *from) {
  const int first = look(from, 0);
  if (first == END)
    return TOKEN_END;
  if (is_word_byte(first))
    return read_word(from);
  if (first == '\'' || first == '"') {
    read_quoted(from, first, from->dialect);
    return first == '"' ? TOKEN_QUOTED : TOKEN_STRING;
  }
  if (first == '`' || (first == '[' && is_word_byte(look(from, 1)) && !is_digit((uint8_t)look(from, 1)))) {
    assume_dialect(from, first == '`' ? SQL_MYSQL : SQL_STANDARD);
    read_quoted(from, first == '`' ? '`' : ']', SQL_STANDARD);
    return TOKEN_QUOTED;
  }
  if (first == '$' && read_dollar_quoted(from))
    return TOKEN_STRING;
  keep_byte(from, take(from));
  return TOKEN_SIGN;
}

void sql_advance(sql_lexer *from) {
  from->text.count = 0;
  skip_blanks_and_comments(from);
  from->kind = read_token(from);
  if (from->failed)
    from->kind = TOKEN_END;
}

bytes sql_line_ahead(sql_lexer *from) {
  look(from, LINE_AHEAD);
  bytes ahead = from->failed ? (bytes){} : bytes_first(bytes_after(from->window, from->at), LINE_AHEAD);
  return bytes_split(&ahead, '\n');
}

stream_status sql_raw_line(sql_lexer *from, bytes *line) {
  stream_skip(from->job->input, from->at);
  from->at = from->window.size = 0;
  from->token_line = from->line++;
  const stream_status status = stream_line(from->job->input, line, from->job->error);
  from->failed |= status == STREAM_FAILED;
  return status;
}

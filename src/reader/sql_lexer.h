/* The tokens of SQL dumps from PostgreSQL, MySQL, SQLite and SQL Server. */
#pragma once

#include "reader/reader.h"

typedef enum {
  TOKEN_END,    /* of the input, or after a failure */
  TOKEN_WORD,   /* a keyword, a bare name or a number */
  TOKEN_QUOTED, /* a name in "", `` or [] */
  TOKEN_STRING,
  TOKEN_SIGN, /* any other character */
} token_kind;

/* They differ in what a backslash means in a string. */
typedef enum { SQL_UNKNOWN, SQL_MYSQL, SQL_STANDARD } sql_dialect;

/* Zero it but for the job and the line, and free `text.items` afterwards. */
typedef struct {
  const reading *job;
  uint64_t line;
  sql_dialect dialect; /* found from the tokens */
  bool failed;         /* the job's error says why */
  bytes window;        /* the stream's bytes */
  size_t at;

  /* The current token. Its text has no quotes or escapes; X'..' becomes 0x.., and a very long one is cut. */
  token_kind kind;
  byte_array text;
  uint64_t token_line;
} sql_lexer;

void sql_advance(sql_lexer *from);

/* The rest of the current line, for COPY's data. */
stream_status sql_raw_line(sql_lexer *from, bytes *line);

/* What a backslash before this character stands for. */
uint8_t sql_unescape(uint8_t character);

/* The start of what follows the token on its line. Nothing is taken. */
bytes sql_line_ahead(sql_lexer *from);

/* What the readers of tables share. They hand in rows of named fields; the sheet holds a window of
 * them until it can tell which columns matter, and then makes accounts of them, in their order. */
#pragma once

#include "reader/column.h"
#include "reader/reader.h"

#define SHEET_MAX_FIELDS 10000   /* of one row */
#define SHEET_MAX_COLUMNS 500000 /* of all tables, which count as one each */
#define SHEET_LONGEST_VALUE 65536

typedef struct {
  column *column;
  bytes value;
} cell;

typedef struct {
  sheet_table *table; /* NULL if the row is too damaged to tell */
  uint64_t line;
  const char *damage;
  size_t header_fields;          /* 0 where rows have no fixed width */
  size_t first_cell, cell_count; /* the sheet's own */
} sheet_row;

typedef enum { SHEET_ONE_TABLE, SHEET_DOCUMENT, SHEET_DUMP } sheet_kind;

/* Zero it but for the first two members. */
typedef struct {
  reading *job;
  sheet_kind kind;

  ARRAY(sheet_table *) tables;
  ARRAY(column *) columns;
  lookup table_lookup, column_lookup;
  arena names;
  size_t tables_with_rows;

  ARRAY(sheet_row) rows;
  ARRAY(cell) cells;
  arena values;
  size_t window_size;
  uint64_t windows;
  bool has_unsettled_rows, has_hash_field, has_account_field; /* the fields of the options */
  byte_array about, decoded;                                  /* room for one row */
} sheet;

typedef ARRAY(bytes) field_list;

/* Those that return NULL or false have set the job's error. These two find or add. A column with an
 * empty name is known by its position. */
sheet_table *sheet_find_table(sheet *to, bytes name);
column *sheet_find_column(sheet *to, sheet_table *owner, bytes name, uint32_t position);

/* Adds the next column of a layout. */
bool sheet_declare(sheet *to, sheet_table *owner, layout *order, bytes name);

/* A row, and then its fields. A database's NULL is an empty value. */
bool sheet_start_row(sheet *to, sheet_row row);
bool sheet_put(sheet *to, column *field, bytes value);
void sheet_damage_row(sheet *to, const char *damage);

/* For a line that is no part of any table. If it looks like an account's, it is counted as a damaged one. */
bool sheet_pass_line(sheet *to, uint64_t number, bytes line);

/* A whole row, by position. Nameless columns are added to the layout as needed. */
bool sheet_add_row(sheet *to, sheet_row row, layout *order, const field_list *fields);

/* Adds to a list of fields, within SHEET_MAX_FIELDS. */
bool sheet_push_field(const reading *job, field_list *fields, uint64_t line, bytes value);

/* If `ok`, makes accounts of the last rows and describes the input. Frees the sheet in any case. */
bool sheet_finish(sheet *to, bool ok);

/* Makes accounts of one row whose columns have been judged. */
bool sheet_take_row(sheet *from, const sheet_row *row);

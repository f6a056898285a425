/* What CSV and aligned tables share: rows of fields by position, under a header or none. */
#pragma once

#include "reader/sheet.h"

typedef struct {
  sheet sheet;
  sheet_table *table;
  size_t width; /* of the header, or of a typical row; 0 if unknown */
} grid;

/* What a row looks like. */
typedef struct {
  hash_likeness likeness; /* its best field's */
  size_t filled;          /* fields that are not empty */
  size_t known;           /* fields that are column names we know, or that an option names */
  bool names_password;
  bool has_data; /* a number, a date, an address or a placeholder, which a header would not have */
} row_traits;

row_traits grid_traits(const reading *job, const field_list *fields);

/* The best of the fields'; far quicker than grid_traits. */
hash_likeness grid_likeness(const field_list *fields);

/* Starts a table. `fields` is NULL if it has no header. Unless the header `is_certain`, the names
 * that we do not know are not kept: the row might be an account with a clear-text password. */
bool grid_start(grid *to, bytes name, const field_list *fields, bool is_certain);

/* Adds a row, unless it is empty, a rule, a comment, a count of rows, or another header. */
bool grid_add(grid *to, uint64_t line, field_list *fields, const char *damage);

/* True for the lines that psql, mysql and SQL*Plus write under a result. */
bool is_row_count(bytes line);

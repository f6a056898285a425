/* Wrapped text and tables that fit a terminal. Everything passed in is escaped on its way out. */
#pragma once

#include "report/story.h"

/* Goes on from the present column, and wraps to `indent`. */
void layout_flow(report *r, size_t indent, tone mood, const char *text);

/* Moves to a column, on a new line if this one has reached it. */
void layout_move(report *r, size_t column);
void layout_end_line(report *r);

#define TABLE_COLUMNS 6

typedef struct {
  const char *cells[TABLE_COLUMNS];
  phrase room[TABLE_COLUMNS]; /* for cells that are made up on the spot */
  tone moods[TABLE_COLUMNS];
} table_row;

static inline void table_set(table_row *row, size_t column, phrase text) {
  row->room[column] = text;
  row->cells[column] = row->room[column].text;
}

typedef struct {
  const char *title;
  const char *headings[TABLE_COLUMNS]; /* a column with none is left out */
  unsigned numeric;                    /* a bit for each column that is set flush right */
  size_t rows, most_rows;

  /* Offered indexes from 0 upwards, until it has accepted `rows` of them. */
  bool (*fill)(report *r, size_t index, table_row *row);
} table;

/* Writes nothing for a table with no rows. A cell is never cut: a long one pushes the rest down a line. */
void layout_table(report *r, const table *shape);

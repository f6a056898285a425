#include "report/layout.h"

#include "base/number.h"
#include "report/glyph.h"

enum { MARGIN = 2, GAP = 2, WIDEST_CELL = 48, NARROWEST_CELL = 4, LAST_CELL = 24 };

static size_t line_width(const report *r) {
  return r->options.columns ? larger(r->options.columns, 40) : 80;
}

void layout_end_line(report *r) {
  put(&r->out, "\n");
  r->column = 0;
}

void layout_move(report *r, size_t column) {
  if (r->column > 0 && r->column >= column)
    layout_end_line(r);
  for (; r->column < column; r->column++)
    put(&r->out, " ");
}

static void put_word(report *r, size_t indent, bytes word) {
  while (word.size > 0) {
    const glyph next = glyph_take(&word);
    if (r->column + next.width > line_width(r))
      layout_move(r, indent);
    put(&r->out, next.shown);
    r->column += next.width;
  }
}

void layout_flow(report *r, size_t indent, tone mood, const char *text) {
  static const char *const colours[] = {[TONE_STRONG] = "\033[1m",
                                        [TONE_GOOD] = "\033[1;32m",
                                        [TONE_WARNING] = "\033[1;33m",
                                        [TONE_BAD] = "\033[1;31m",
                                        [TONE_FAINT] = "\033[2m"};
  const bool coloured = r->options.colour && mood != TONE_PLAIN;
  put(&r->out, coloured ? colours[mood] : "");
  size_t space = 0;
  for (bytes rest = bytes_of(text); rest.data; space = 1) {
    const bytes word = bytes_split(&rest, ' ');
    if (r->column > indent && r->column + space + glyph_width(word) > line_width(r))
      layout_move(r, indent);
    else
      put_word(r, indent, bytes_first(bytes_of(" "), space));
    put_word(r, indent, word);
  }
  put(&r->out, coloured ? "\033[0m" : "");
}

static size_t cell_width(const char *cell) {
  return cell ? glyph_width(bytes_of(cell)) : 0;
}

static bool next_row(report *r, const table *shape, size_t *index, table_row *row) {
  memset(row->cells, 0, sizeof row->cells);
  memset(row->moods, 0, sizeof row->moods);
  return shape->fill(r, (*index)++, row);
}

/* Narrows the widest columns until the last one, which wraps, has room. */
static void fit(const report *r, size_t widths[TABLE_COLUMNS]) {
  size_t last = TABLE_COLUMNS - 1;
  while (last > 0 && widths[last] == 0)
    last--;
  for (;;) {
    size_t total = MARGIN + smaller(widths[last], smaller(LAST_CELL, line_width(r) / 3)), widest = 0;
    for (size_t i = 0; i < last; i++) {
      total += widths[i] > 0 ? widths[i] + GAP : 0;
      widest = widths[i] > widths[widest] ? i : widest;
    }
    if (total <= line_width(r) || widths[widest] <= NARROWEST_CELL)
      return;
    widths[widest]--;
  }
}

static void measure(report *r, const table *shape, size_t rows, size_t widths[TABLE_COLUMNS]) {
  for (size_t i = 0; i < TABLE_COLUMNS; i++)
    widths[i] = cell_width(shape->headings[i]);
  table_row row;
  for (size_t index = 0; rows > 0;) {
    if (!next_row(r, shape, &index, &row))
      continue;
    rows--;
    for (size_t i = 0; i < TABLE_COLUMNS; i++)
      if (shape->headings[i])
        widths[i] = larger(widths[i], smaller(cell_width(row.cells[i]), WIDEST_CELL));
  }
  fit(r, widths);
}

static void put_row(report *r, const table *shape, const size_t widths[TABLE_COLUMNS], const table_row *row) {
  size_t start = MARGIN;
  for (size_t i = 0; i < TABLE_COLUMNS; i++) {
    if (!shape->headings[i])
      continue;
    const size_t width = cell_width(row->cells[i]);
    if (width > 0) {
      layout_move(r, start + (shape->numeric >> i & 1 && width < widths[i] ? widths[i] - width : 0));
      layout_flow(r, start, row->moods[i], row->cells[i]);
    }
    start += widths[i] + GAP;
  }
  layout_end_line(r);
}

void layout_table(report *r, const table *shape) {
  const size_t shown = smaller(shape->rows, shape->most_rows);
  if (shown == 0)
    return;
  size_t widths[TABLE_COLUMNS];
  measure(r, shape, shown, widths);
  layout_end_line(r);
  layout_flow(r, 0, TONE_STRONG, shape->title);
  layout_end_line(r);

  table_row row;
  for (size_t i = 0; i < TABLE_COLUMNS; i++) {
    row.cells[i] = shape->headings[i];
    row.moods[i] = TONE_FAINT;
  }
  put_row(r, shape, widths, &row);
  for (size_t index = 0, left = shown; left > 0 && !r->out.failure;) {
    if (next_row(r, shape, &index, &row)) {
      put_row(r, shape, widths, &row);
      left--;
    }
  }
  if (shown < shape->rows) {
    layout_move(r, MARGIN);
    layout_flow(
        r, MARGIN, TONE_FAINT,
        phrase_of("and %s more; --format csv lists every account", grouped(shape->rows - shown).text).text);
    layout_end_line(r);
  }
}

sources += files(
  'aligned.c', 'column.c', 'csv.c', 'grid.c', 'json.c', 'json_tree.c', 'ldif.c', 'lines.c', 'reader.c', 'row.c',
  'sheet.c', 'sql.c', 'sql_lexer.c', 'vocabulary.c',
)

sources += files(
  'csv.c', 'glyph.c', 'html.c', 'json.c', 'layout.c', 'overview.c', 'report.c', 'sink.c', 'story.c', 'text.c',
  'words.c',
)

sources += files(
  'csv.c', 'glyph.c', 'html.c', 'json.c', 'layout.c', 'overview.c', 'report.c', 'sink.c', 'story.c', 'text.c',
  'words.c',
)
libraries += cc.find_library('unistring')

foreach symbol, file : {'report_style': 'page.css', 'report_script': 'page.js'}
  generated += custom_target(
    input: file,
    output: symbol + '.c',
    command: [embed, 'text', '@OUTPUT@', symbol, '@INPUT@'],
  )
endforeach

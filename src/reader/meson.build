sources += files('lines.c', 'reader.c')

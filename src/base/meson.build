sources += files('arena.c', 'array.c', 'error.c', 'lookup.c')
sources += files('hex_word.c')

sources += files('arena.c', 'array.c', 'error.c', 'folder.c', 'lookup.c')
sources += files('hex_word.c')

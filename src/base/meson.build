sources += files('arena.c', 'array.c', 'error.c', 'lookup.c')

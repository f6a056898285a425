sources += files('algorithm.c', 'batch.c', 'hash.c')

sources += files('decoder.c', 'stream.c')

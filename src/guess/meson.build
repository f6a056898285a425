sources += files('block.c')

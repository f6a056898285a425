sources += files('audit.c', 'database.c', 'unshadow.c')

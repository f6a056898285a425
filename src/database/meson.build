sources += files('audit.c', 'database.c')

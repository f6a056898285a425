sources += files('accounts.c', 'hashes.c', 'place.c', 'replay.c', 'sql.c')

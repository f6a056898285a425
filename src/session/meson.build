sources += files('accounts.c', 'hashes.c', 'pack.c', 'place.c', 'progress.c', 'replay.c', 'session.c', 'sql.c')

sources += files('algorithm.c', 'batch.c', 'hash.c')
sources += files('bcrypt.c', 'bcrypt_key.c', 'bcrypt_reference.c')
generated += custom_target(output: 'pi_words.c', command: [find_program('../../tools/pi.py'), '@OUTPUT@'])
sources += files('apr1.c', 'crypt.c')

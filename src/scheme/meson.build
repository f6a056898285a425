sources += files(
  'argon2.c', 'bcrypt.c', 'catalogue.c', 'crypt.c', 'des.c', 'encoding.c', 'gitea.c', 'keycloak.c', 'legacy.c',
  'pbkdf2.c', 'prehash.c', 'saslprep.c', 'scan.c', 'scheme.c', 'scrypt.c', 'spelling.c',
)

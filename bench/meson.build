# A peer for Argon2 on the CPU.
executable('sodium-argon2', 'sodium_argon2.c', include_directories: includes, dependencies: dependency('libsodium'))
executable('library-rate', 'library_rate.c', dependencies: core)

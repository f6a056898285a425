cmocka = dependency('cmocka')

planted = static_library('planted', 'unit/planted.c', dependencies: [core, cmocka])

# Each is tests/unit/test_NAME.c.
unit_tests = [
  'argon2',
  'base',
  'report',
  'stream',
  'reader',
  'des',
  'scheme',
  'prepare',
  'crypt',
  'des_gates',
  'guess',
  'bcrypt',
  'engine',
  'cluster',
  'pbkdf2',
]

foreach name : unit_tests
  program = executable(
    'test_' + name,
    'unit/test_@0@.c'.format(name),
    c_args: '-DCORPUS="@0@"'.format(meson.current_source_dir() / 'corpus'),
    link_with: planted,
    dependencies: [core, cluster, cmocka],
  )
  test(name, program, timeout: 600)
endforeach

subdir('fuzz')
subdir('portability')

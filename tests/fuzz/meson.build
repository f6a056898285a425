# Each is tests/fuzz/fuzz_NAME.c. Its tests are the files in tests/fuzz/cases/NAME.
fuzzers = [
  'reader',
  'scheme',
]

# With no kernels, which no fuzzer reaches and which are slow to build with sanitizers.
if get_option('fuzz')
  fuzzed = static_library(
    'fuzzed',
    sources,
    c_args: '-fsanitize=fuzzer-no-link',
    include_directories: includes,
    dependencies: libraries,
  )
endif

foreach name : fuzzers
  source = 'fuzz_@0@.c'.format(name)
  if get_option('fuzz')
    executable(
      'fuzz_' + name,
      source,
      link_with: fuzzed,
      link_args: '-fsanitize=fuzzer',
      include_directories: includes,
      dependencies: libraries,
    )
  else
    replay = executable('replay_' + name, source, 'replay.c', dependencies: core)
    test('fuzz_' + name, replay, args: meson.current_source_dir() / 'cases' / name)
  endif
endforeach

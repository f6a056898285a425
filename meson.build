project(
  'brine',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['optimization=2', 'debug=true', 'warning_level=2'],
)

cc = meson.get_compiler('c')
if not cc.version().version_compare(cc.get_id() == 'gcc' ? '>=16' : '>=22')
  error('Brine needs GCC 16 or Clang 22, but the C compiler is', cc.get_id(), cc.version() + '. Set CC to a newer one.')
endif

standard = '-std=gnu23' # Debian 12's Meson has no such c_std
add_project_arguments(
  standard,
  '-D_GNU_SOURCE',
  '-DBRINE_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

public_includes = include_directories('include')
includes = [public_includes, include_directories('src', '.')]

libraries = [cc.find_library('m'), dependency('threads'), dependency('dl')]
foreach name : [
  'jansson', 'libargon2', 'libcrypto', 'libidn', 'liblzma', 'libsodium', 'libxcrypt', 'libxxhash',
  'libzstd', 'nettle', 'sqlite3', 'yajl', 'zlib',
]
  libraries += dependency(name)
endforeach
libraries += [cc.find_library('csv'), cc.find_library('unistring')]

sources = []
generated = []
kernel_libraries = []
subdir('kernels')
foreach part : [
  'base', 'input', 'reader', 'scheme', 'database', 'policy', 'guess', 'algorithm', 'device', 'session',
  'engine', 'report',
]
  subdir('src' / part)
endforeach

# The library with its inner functions in reach, for the command and the tests.
core_library = static_library(
  'brine-core',
  sources + generated,
  link_whole: kernel_libraries,
  include_directories: includes,
  dependencies: libraries,
  gnu_symbol_visibility: 'hidden',
)
core = declare_dependency(link_with: core_library, include_directories: includes, dependencies: libraries)

subdir('cli')
subdir('mpi')
subdir('bench')
brine = executable('brine', 'cli/main.c', dependencies: command, install: true)
programs = [brine]
if open_mpi.found()
  programs += executable('brine-mpi', mpi_sources, dependencies: [command, cluster, open_mpi], install: true)
endif
alias_target('programs', programs)
subdir('packaging')
if get_option('tests')
  subdir('examples')
  subdir('tests')
  subdir('tools/gates')
endif

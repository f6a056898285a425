# What `meson install` gives, beside the command itself.

libbrine = shared_library(
  'brine',
  link_whole: core_library,
  dependencies: libraries,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libbrine.map',
  link_depends: 'libbrine.map',
  version: meson.project_version(),
  install: true,
)
install_headers('../include/brine.h')

# Given as flags rather than as the target, whose own dependencies would become its users' too.
import('pkgconfig').generate(
  name: 'brine',
  description: 'Offline password auditor',
  libraries: ['-L${libdir}', '-lbrine'],
)

expand = executable(
  'expand',
  'expand.c',
  command_tables,
  c_args: [standard, '-DBRINE_VERSION="@0@"'.format(meson.project_version())],
  include_directories: [public_includes, '../cli'],
  native: true,
)
data_folder = get_option('datadir')
foreach template, target : {
  'brine.1.in': get_option('mandir') / 'man1' / 'brine.1',
  'completion.bash': data_folder / 'bash-completion' / 'completions' / 'brine',
}
  custom_target(
    input: template,
    output: import('fs').name(target),
    command: expand,
    feed: true,
    capture: true,
    install: true,
    install_dir: import('fs').parent(target),
  )
endforeach

doc_folder = data_folder / 'doc' / 'brine'
install_data('../src/policy/default.policy', install_dir: data_folder / 'brine')
install_data('../LICENSE', '../src/guess/data/LICENSE', rename: ['LICENSE', 'LICENSE.zxcvbn'], install_dir: doc_folder)
install_data('../examples/shadow', '../examples/audit_memory.c', install_dir: doc_folder / 'examples')
install_subdir('../docs', strip_directory: true, install_dir: doc_folder)

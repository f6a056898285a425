command_tables = files('tables.c')

# All but main(), for brine and brine-mpi. It sees only the public header.
command_library = static_library(
  'brine-command',
  'audit.c', 'bench.c', 'commands.c', 'console.c', 'help.c', 'listings.c', 'output.c', 'settings.c', 'values.c',
  command_tables,
  include_directories: public_includes,
)
command = declare_dependency(link_with: command_library, include_directories: '.', dependencies: core)

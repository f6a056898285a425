# A peer for Argon2 on the CPU.
executable('sodium-argon2', 'sodium_argon2.c', include_directories: includes, dependencies: dependency('libsodium'))
executable('library-rate', 'library_rate.c', dependencies: core)

executable(
  'pretend-gpu',
  'pretend_gpu.c',
  '../cli/main.c',
  link_args: '-Wl,--wrap=algorithm_run,--wrap=devices_choose,--wrap=self_test',
  dependencies: command,
)

if open_mpi.found()
  executable(
    'pretend-cluster',
    'pretend_cluster.c',
    mpi_sources,
    link_args: '-Wl,--wrap=devices_choose,--wrap=parcel_pack,--wrap=run_on',
    dependencies: [command, cluster, open_mpi],
  )
endif

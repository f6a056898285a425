sources += files(
  'cache.c', 'choose.c', 'cpu.c', 'cuda.c', 'device.c', 'host.c', 'loan.c', 'opencl.c', 'opencl_api.c',
  'opencl_build.c', 'opencl_find.c', 'opencl_traits.c', 'queue.c', 'symbols.c',
)

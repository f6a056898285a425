# Compilers use these instructions only where a kernel names them.
sha_flags = {'x86_64': ['-msha'], 'aarch64': ['-march=armv8-a+crypto']}.get(host_machine.cpu_family(), [])

# Each kernel file becomes PTX, OpenCL source, and machine code for each instruction set.
# The values are extra flags for the CPU builds.
kernel_files = {
  'pbkdf2_sha1': sha_flags,
  'pbkdf2_sha256': sha_flags,
  'pbkdf2_sha512': [],
  'argon2': [],
  'bcrypt': ['-fno-tree-vectorize'],
  'des': [],
  'des_rules': [],
}

instruction_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mbmi', '-mbmi2']
  instruction_sets += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512vl', '-mavx512bw', '-mavx512dq'],
  }
elif host_machine.cpu_family() == 'aarch64'
  instruction_sets += {'neon': ['-DKERNEL_NEON']}
endif

embed = find_program('../tools/embed.py')
# Debian's default clang made the PTX that has been timed. A GPU's speed depends on its every detail.
clang = find_program('clang', native: true)
ptx_flags = [
  '-x', 'cuda', '--cuda-device-only', '--cuda-gpu-arch=sm_61', '-nocudainc', '-nocudalib',
  '--cuda-path=/nonexistent', '-Xclang', '-target-feature', '-Xclang', '+ptx63',
  '-std=c++17', '-O3', '-S', '-Wall', '-Wextra', '-Werror',
]

foreach name, flags : kernel_files
  source = files(name + '.c')
  ptx = custom_target(
    input: source,
    output: name + '.ptx',
    depfile: name + '.ptx.d',
    command: [clang, ptx_flags, '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@'],
  )
  isa_names = []
  foreach isa, isa_flags : instruction_sets
    isa_names += isa
    kernel_libraries += static_library(
      name + '_' + isa,
      source,
      # Tracking variables through unrolled code makes compiling up to ten times slower.
      c_args: isa_flags + flags + ['-g1', '-DKERNEL_TABLE=@0@_@1@'.format(name, isa)],
      include_directories: includes,
      gnu_symbol_visibility: 'hidden',
    )
  endforeach
  generated += custom_target(
    input: [source, ptx],
    output: name + '_program.c',
    depend_files: files('dialect_opencl.h'),
    command: [embed, '@OUTPUT@', '@INPUT@', isa_names],
  )
endforeach

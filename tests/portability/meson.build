# For tests/cli/test_opencl.py and test_oclgrind.py. test_processors.py builds the runner for other processors.
executable('known_answers', 'known_answers.c', dependencies: core)
shared_module('mock_opencl', 'mock_opencl.c', override_options: ['b_sanitize=none'])

# Built here only for the compiler's warnings and for clang-tidy.
static_library('sodium_stand_in', 'sodium_stand_in.c', include_directories: includes)

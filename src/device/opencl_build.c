/* Building a kernel file for an OpenCL device, from the cache if it can be. */
#include "base/error.h"
#include "base/lookup.h"
#include "device/cache.h"
#include "device/opencl.h"
#include "device/program.h"

/* The compiler's first complaint. */
static void explain_failure(const opencl_card *card, cl_program broken, const char *name,
                            brine_error *error) {
  size_t size = 0;
  card->api.clGetProgramBuildInfo(broken, card->id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  char *log = calloc(size + 1, 1);
  if (log)
    card->api.clGetProgramBuildInfo(broken, card->id, CL_PROGRAM_BUILD_LOG, size, log, nullptr);
  const char *line = log ? log + strspn(log, " \r\n") : "", *complaint = strcasestr(line, "error");
  for (const char *at = line; complaint && at < complaint; at++)
    if (*at == '\n')
      line = at + 1;
  const brine_error status = *error;
  error_set(error, "%s did not build: %.*s", name, (int)strcspn(*line ? line : status.message, "\r\n"),
            *line ? line : status.message);
  free(log);
}

/* Releases the program if it does not build. */
static cl_program build(const opencl_card *card, cl_program created, const char *name, brine_error *error) {
  if (OPENCL_CALL(&card->api, error, clBuildProgram, created, 1, &card->id, card->options, nullptr, nullptr))
    return created;
  explain_failure(card, created, name, error);
  card->api.clReleaseProgram(created);
  return nullptr;
}

static cl_program from_source(const opencl_card *card, const program *source, brine_error *error) {
  const char *text = source->source;
  cl_int status;
  cl_program created = card->api.clCreateProgramWithSource(card->context, 1, &text, nullptr, &status);
  return opencl_succeeded(status, "clCreateProgramWithSource", error)
             ? build(card, created, source->name, error)
             : nullptr;
}

static cl_program from_cache(const opencl_card *card, cache_key key) {
  byte_array binary = {};
  cl_program created = nullptr;
  if (cache_read(key, &binary))
    created = card->api.clCreateProgramWithBinary(card->context, 1, &card->id, &binary.count,
                                                  (const uint8_t *[]){binary.items}, nullptr, nullptr);
  free(binary.items);
  brine_error ignored;
  return created ? build(card, created, key.name, &ignored) : nullptr;
}

static void keep_in_cache(const opencl_card *card, cl_program built, cache_key key) {
  size_t size = 0;
  card->api.clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  uint8_t *binary = size ? malloc(size) : nullptr;
  if (binary &&
      card->api.clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, nullptr) == CL_SUCCESS)
    cache_write(key, (bytes){binary, size});
  free(binary);
}

cl_program opencl_build(opencl_card *card, const program *source, brine_error *error) {
  for (size_t i = 0; i < card->programs.count; i++)
    if (card->programs.items[i].source == source)
      return card->programs.items[i].built;
  if (!array_reserve(&card->programs, 1)) {
    fail_memory(error);
    return nullptr;
  }
  const cache_key key = {.name = source->name,
                         .model = card->model_code,
                         .version = lookup_code(bytes_of(source->source),
                                                lookup_code(bytes_of(card->options), card->driver_code))};
  cl_program built = from_cache(card, key);
  if (!built) {
    built = from_source(card, source, error);
    if (!built)
      return nullptr;
    keep_in_cache(card, built, key);
  }
  card->programs.items[card->programs.count++] = (opencl_program){source, built};
  return built;
}

/* The public reading functions: find an input's format, read it, and check that it gave something. */
#include "reader/reader.h"

#include "base/error.h"
#include "base/number.h"
#include "database/audit.h"

static bool read_stream(brine_audit *audit, const char *name, stream *input,
                        const brine_input_options *options, brine_error *error) {
  (void)options;
  if (!input)
    return false;
  reading job = {.db = &audit->db, .input = input, .name = stream_name(input), .error = error};
  job.about = database_add_input(job.db, name, error);
  bool done = job.about && stream_peek(input, 64 * KIB, &job.head, error);
  if (done) {
    job.about->format = "lines";
    done = lines_read(&job) && (job.about->accounts > 0 || fail(error, "%s: holds no accounts", job.name));
  }
  stream_close(input);
  return done;
}

bool brine_read_file(brine_audit *audit, const char *path, const brine_input_options *options,
                     brine_error *error) {
  return read_stream(audit, path, stream_open(path, error), options, error);
}

bool brine_read_memory(brine_audit *audit, const char *name, const void *data, size_t size,
                       const brine_input_options *options, brine_error *error) {
  return read_stream(audit, name, stream_open_memory(name, (bytes){data, size}, error), options, error);
}

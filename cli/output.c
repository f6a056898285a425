#include "output.h"

#include "console.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refuse_write(const char *path, brine_error *error) {
  return refuse(error, "cannot write the report to %.400s: %s", path, strerror(errno));
}

static bool join(char joined[PATH_MAX], const char *folder, const char *name) {
  errno = ENAMETOOLONG;
  return snprintf(joined, PATH_MAX, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name) < PATH_MAX;
}

/* The path of the file called `name` in the folder that holds `path`, with the folder's links resolved. */
static bool sibling(char result[PATH_MAX], const char *path, const char *name) {
  char copy[PATH_MAX], folder[PATH_MAX];
  snprintf(copy, sizeof copy, "%s", path);
  return realpath(dirname(copy), folder) && join(result, folder, name);
}

/* As realpath, but the file itself need not exist yet. */
static bool resolve(char result[PATH_MAX], const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  return realpath(path, result) || (errno == ENOENT && name[0] && sibling(result, path, name));
}

static bool same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const char *path, int descriptor) {
  struct stat named, opened;
  return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && same_file(&named, &opened);
}

/* By name, for a session that does not exist yet; and by identity, for hard links. */
static bool is_among(const char *target, brine_strings paths) {
  for (size_t i = 0; i < paths.count; i++) {
    const char *path = paths.items[i];
    char resolved[PATH_MAX];
    struct stat ours, theirs;
    if ((strcmp(path, "-") == 0 && is_open_as(target, STDIN_FILENO)) ||
        (resolve(resolved, path) && strcmp(resolved, target) == 0) ||
        (stat(target, &ours) == 0 && stat(path, &theirs) == 0 && same_file(&ours, &theirs)))
      return true;
  }
  return false;
}

static bool is_input(const char *target, const settings *chosen) {
  for (size_t i = 0; option_at(i); i++)
    if (is_among(target, settings_inputs(chosen, option_at(i))))
      return true;
  return is_among(target, chosen->operands);
}

/* Beside the target, since rename works only within one file system. Its mode is 0600. */
static int create_draft(char draft[PATH_MAX], const char *target) {
  return sibling(draft, target, ".brine-XXXXXX") ? mkostemp(draft, O_CLOEXEC) : -1;
}

static bool prepare_file(output *place, const char *path, const settings *chosen, brine_error *error) {
  if (!resolve(place->path, path))
    return refuse_write(path, error);
  if (is_input(place->path, chosen))
    return refuse(error, "%.400s is an input of this command, and the report would overwrite it", path);
  char draft[PATH_MAX];
  const int descriptor = create_draft(draft, place->path);
  if (descriptor < 0)
    return refuse_write(path, error);
  close(descriptor);
  unlink(draft);
  return true;
}

static bool check_potfile(const settings *chosen, brine_error *error) {
  const char *path = chosen->run.potfile_path;
  char target[PATH_MAX];
  settings others = *chosen;
  others.run.potfile_path = nullptr;
  return !path || !chosen->run.reveal || !resolve(target, path) || !is_input(target, &others) ||
         refuse(error,
                "%.400s is an input of this command, and --reveal would add passwords to it as a pot file",
                path);
}

bool output_prepare(output *place, const settings *chosen, brine_error *error) {
  if (!check_potfile(chosen, error))
    return false;
  const char *path = chosen->output_path ? chosen->output_path : "-";
  *place = (output){};
  if (strcmp(path, "-") == 0 || is_open_as(path, STDOUT_FILENO))
    place->stream = stdout;
  else if (is_open_as(path, STDERR_FILENO))
    place->stream = stderr;
  if (place->stream)
    return fcntl(fileno(place->stream), F_GETFD) >= 0 || refuse_write("standard output", error);

  struct stat status;
  if (stat(path, &status) != 0)
    return prepare_file(place, path, chosen, error);
  errno = EISDIR;
  if (S_ISDIR(status.st_mode) || access(path, W_OK) != 0)
    return refuse_write(path, error);
  if (S_ISREG(status.st_mode))
    return prepare_file(place, path, chosen, error);
  place->in_place = true;
  snprintf(place->path, sizeof place->path, "%s", path);
  return true;
}

static bool write_stream(FILE *stream, const brine_audit *audit, brine_format format, brine_error *error) {
  const char *no_colour = getenv("NO_COLOR");
  const brine_report_options options = {.format = format,
                                        .columns = columns_of(stream),
                                        .colour = is_terminal(stream) && !(no_colour && no_colour[0])};
  return brine_write_report(audit, &options, stream, error);
}

bool output_write(const output *place, const brine_audit *audit, brine_format format, brine_error *error) {
  if (place->stream)
    return write_stream(place->stream, audit, format, error);
  char draft[PATH_MAX];
  const int descriptor =
      place->in_place ? open(place->path, O_WRONLY | O_CLOEXEC | O_NOCTTY) : create_draft(draft, place->path);
  if (descriptor < 0)
    return refuse_write(place->path, error);
  FILE *stream = fdopen(descriptor, "w");
  bool ok = stream ? write_stream(stream, audit, format, error) : refuse_write(place->path, error);
  if (ok && !place->in_place && (fsync(descriptor) != 0 || rename(draft, place->path) != 0))
    ok = refuse_write(place->path, error);
  if (!ok && !place->in_place)
    unlink(draft);
  if (stream)
    fclose(stream);
  else
    close(descriptor);
  return ok;
}

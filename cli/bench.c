/* bench: a short audit of one made-up hash, for each algorithm and device. */
#include "commands.h"
#include "console.h"

#include <string.h>

typedef struct {
  const char *name, *cost, *hash;
  bool cpu_only;
} workload;

/* The digests are filler that no guess will match. */
/* clang-format off */
static const workload workloads[] = {
    {"bcrypt", "cost 5", .hash = "$2b$05$MadeUpSaltForTheBench.MadeUpDigestThatMatchesNothing."},
    {"argon2id", "19 MiB, t=2",
     .hash = "$argon2id$v=19$m=19456,t=2,p=1$MadeUpSaltForTheBenchA$MadeUpDigestThatMatchesNoGuessAtAllAnywherE"},
    {"pbkdf2-sha1", "1,000 iterations", .hash = "pbkdf2_sha1$1000$MadeUpSalt$MadeUpDigestMatchingNoGuesE="},
    {"pbkdf2-sha256", "1,000 iterations",
     .hash = "pbkdf2_sha256$1000$MadeUpSalt$MadeUpDigestThatMatchesNoGuessAtAllAnywherE="},
    {"pbkdf2-sha512", "1,000 iterations",
     .hash = "$pbkdf2-sha512$1000$MadeUpSaltForTheBenchA$MadeUpDigestThatMatchesNoGuessAtAllAnywherE"
             "MadeUpDigestThatMatchesNoGuessAtAllAnywherA"},
    {"descrypt", "", .hash = "abMadeUpHashE"},
    {"bsdicrypt", "725 iterations", .hash = "_J9..SaltMadeUpHashE"},
    {"sha512crypt", "5,000 rounds",
     "$6$MadeUpSalt$MadeUpDigestThatMatchesNoGuessAtAllAnywherEMadeUpDigestThatMatchesNoGuessAtAllAnywher.", true},
    {"yescrypt", "16 MiB", "$y$j9T$MadeUpSaltForTheBench.$MadeUpDigestThatMatchesNoGuessAtAllAnywher.", true},
};
/* clang-format on */

typedef struct {
  char names[4096]; /* with commas between */
  bool has_cpu;
} device_list;

static bool is_cpu(const char *device) {
  return strncmp(device, "cpu", 3) == 0;
}

/* Every GPU that an audit would use, and the CPU once: plain "cpu" is its best instruction set. */
static void add_device(void *context, const brine_device *device) {
  device_list *list = context;
  if (device->problem || (is_cpu(device->name) ? list->has_cpu : !device->is_default))
    return;
  list->has_cpu |= is_cpu(device->name);
  const size_t used = strlen(list->names);
  snprintf(list->names + used, sizeof list->names - used, "%s,", is_cpu(device->name) ? "cpu" : device->name);
}

static bool starts_with(const char *text, const char *prefix) {
  return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_wanted(const workload *work, brine_strings prefixes) {
  for (size_t i = 0; i < prefixes.count; i++)
    if (starts_with(work->name, prefixes.items[i]))
      return true;
  return prefixes.count == 0;
}

static bool check_names(brine_strings prefixes, brine_error *error) {
  for (size_t i = 0; i < prefixes.count; i++) {
    char known[256] = "";
    bool found = false;
    for (size_t j = 0; j < LENGTH(workloads); j++) {
      found |= starts_with(workloads[j].name, prefixes.items[i]);
      snprintf(known + strlen(known), sizeof known - strlen(known), " %s", workloads[j].name);
    }
    if (!found)
      return refuse(error, "bench has no algorithm '%.100s'; it has:%s", prefixes.items[i], known);
  }
  return true;
}

#define BENCH_ROW "%-14s %-17s %-14s %10s\n"

static void print_result(const brine_audit *audit, const workload *work, const char *device, size_t row) {
  const brine_summary summary = brine_get_summary(audit);
  const brine_account account = brine_get_account(audit, 0);
  if (row == 0)
    printf(BENCH_ROW, "Algorithm", "Cost", "Device", "Rate");
  const bool measured = summary.evaluations > 0 && summary.seconds > 0;
  printf(BENCH_ROW, work->name, work->cost, account.device ? account.device : device,
         measured ? rate_figure((double)summary.evaluations / summary.seconds).text : "-");
  fflush(stdout);
  if (!measured && account.reason)
    say("%s: %s", work->name, account.reason);
}

typedef struct {
  brine_audit *audit;
  double wanted, started; /* seconds */
} stopwatch;

/* A time limit would count the device's start-up, which can outlast a whole measurement. */
static void watch_time(void *context, const brine_progress *progress) {
  stopwatch *watch = context;
  if (progress->evaluations == 0)
    watch->started = progress->seconds;
  else if (progress->seconds >= watch->started + watch->wanted)
    brine_cancel(watch->audit);
}

static bool measure(const workload *work, const char *device, const settings *chosen, size_t row,
                    brine_error *error) {
  static const char *const mask = "?a?a?a?a?a?a?a?a";
  brine_audit *audit = brine_new(error);
  stopwatch watch = {.audit = audit, .wanted = chosen->run.seconds > 0 ? chosen->run.seconds : 1};
  const brine_run_options options = {.guesses.masks = {&mask, 1},
                                     .devices = device,
                                     .threads = chosen->run.threads,
                                     .on_progress = watch_time,
                                     .context = &watch};
  char line[256];
  snprintf(line, sizeof line, "bench:%s\n", work->hash);
  const bool ok = audit && brine_read_memory(audit, work->name, line, strlen(line), nullptr, error) &&
                  brine_run(audit, &options, error);
  if (ok)
    print_result(audit, work, device, row);
  release_audit(audit);
  return ok;
}

exit_code command_bench(const settings *chosen) {
  brine_error error;
  device_list list = {};
  if (chosen->run.devices)
    snprintf(list.names, sizeof list.names, "%s", chosen->run.devices);
  if (!check_names(chosen->operands, &error) ||
      (!chosen->run.devices && !brine_list_devices(add_device, &list, &error)))
    return complain(&error);
  size_t rows = 0;
  char *rest = list.names;
  for (const char *device; (device = strtok_r(rest, ",", &rest));)
    for (const workload *work = workloads; work < workloads + LENGTH(workloads) && !ferror(stdout); work++)
      if (is_wanted(work, chosen->operands) && (is_cpu(device) || !work->cpu_only) &&
          !measure(work, device, chosen, rows++, &error))
        return complain(&error);
  if (rows == 0)
    say("nothing to measure: those algorithms run only on the CPU");
  return rows > 0 ? EXIT_CLEAN : EXIT_ERROR;
}

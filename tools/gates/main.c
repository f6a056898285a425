/* Searches for small circuits of the DES S-boxes. See docs/des-circuits.md. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "flatten.h"
#include "listing.h"
#include "schedule.h"
#include "search.h"

enum { MAX_WALKERS = 256, EXIT_USAGE = 2 };

static search_walker walkers[MAX_WALKERS];

[[noreturn]] static void exit_with_usage(void) {
  fputs("usage: gates search SET SBOX SEED MOVES WALKERS  print a circuit found from scratch\n"
        "       gates refine SET SBOX SEED MOVES FILE...  the same, from the files' circuits\n"
        "       gates header SET FILE...                  print the best circuits as a header\n"
        "       gates flatten SEED MOVES FILE...          the same for logic, made shallower\n"
        "SET is lut3, logic or select. SBOX is 1 to 8. WALKERS is 1 to 256.\n",
        stderr);
  exit(EXIT_USAGE);
}

[[noreturn]] static void exit_with_error(const char *subject, const char *problem) {
  fprintf(stderr, "gates: %s: %s\n", subject, problem);
  exit(EXIT_FAILURE);
}

static gate_set parse_set(const char *name) {
  for (gate_set set = 0; set < SET_COUNT; set++)
    if (strcmp(name, gate_set_names[set]) == 0)
      return set;
  exit_with_usage();
}

static int64_t parse_number(const char *text, int64_t least, int64_t most) {
  char *end = nullptr;
  errno = 0;
  const long long number = strtoll(text, &end, 10);
  if (errno != 0 || end == text || *end != '\0' || number < least || number > most)
    exit_with_usage();
  return number;
}

/* Gives each of the files' circuits for an S-box to a walker, and returns how many there are. */
static int load_walkers(char **paths, int sbox, gate_set set) {
  int count = 0;
  for (char **path = paths; *path; path++) {
    FILE *file = fopen(*path, "r");
    if (!file)
      exit_with_error(*path, strerror(errno));
    netlist circuit;
    for (listing_result found; (found = listing_read(file, sbox, set, &circuit)) != LISTING_END;) {
      if (found == LISTING_INVALID)
        exit_with_error(*path, "a circuit is malformed, wrong, or made of other gates");
      if (count == MAX_WALKERS)
        exit_with_error(*path, "too many circuits for one S-box");
      walkers[count++].current = circuit;
    }
    fclose(file);
  }
  if (count == 0)
    exit_with_error(paths[0], "the circuit for an S-box is missing");
  return count;
}

static void check_circuit(int sbox, const netlist *circuit) {
  if (!sbox_is_computed_by(sbox, circuit))
    exit_with_error("internal error", "the circuit found is wrong");
}

static void print_header(gate_set set, char **paths, random_source random, int64_t flattening_moves) {
  static netlist best[SBOX_COUNT];
  for (int box = 0; box < SBOX_COUNT; box++) {
    const int count = load_walkers(paths, box + 1, set);
    for (int i = 0; i < count; i++)
      if (i == 0 || netlist_is_better(&walkers[i].current, &best[box]))
        best[box] = walkers[i].current;
    if (flattening_moves > 0)
      flatten(&best[box], flattening_moves, &random);
    check_circuit(box + 1, &best[box]);
  }
  listing_write_header(stdout, best);
}

/* `arguments` begin with SBOX. */
static void print_search(gate_set set, char **arguments, bool from_files) {
  const int sbox = (int)parse_number(arguments[0], 1, SBOX_COUNT);
  random_source random = {(uint64_t)parse_number(arguments[1], 0, INT64_MAX)};
  const int64_t moves = parse_number(arguments[2], 0, INT64_MAX);
  const int count =
      from_files ? load_walkers(arguments + 3, sbox, set) : (int)parse_number(arguments[3], 1, MAX_WALKERS);
  for (int i = 0; i < count && !from_files; i++)
    sbox_expand(sbox, set, &random, &walkers[i].current);
  netlist result;
  search(walkers, count, moves, &random, &result);
  check_circuit(sbox, &result);
  listing_write_function(stdout, sbox, &result);
}

int main(int argc, char **argv) {
  if (argc == 7 && strcmp(argv[1], "search") == 0)
    print_search(parse_set(argv[2]), argv + 3, false);
  else if (argc >= 7 && strcmp(argv[1], "refine") == 0)
    print_search(parse_set(argv[2]), argv + 3, true);
  else if (argc >= 4 && strcmp(argv[1], "header") == 0)
    print_header(parse_set(argv[2]), argv + 3, (random_source){}, 0);
  else if (argc >= 5 && strcmp(argv[1], "flatten") == 0)
    print_header(SET_LOGIC, argv + 4, (random_source){(uint64_t)parse_number(argv[2], 0, INT64_MAX)},
                 parse_number(argv[3], 1, INT64_MAX));
  else
    exit_with_usage();
  if (fflush(stdout) != 0 || ferror(stdout))
    exit_with_error("standard output", "cannot write");
  return EXIT_SUCCESS;
}

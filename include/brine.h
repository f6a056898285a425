/* Brine: an offline password auditor.
 *
 * An audit goes: brine_new, brine_read_file or brine_read_memory (once for each input),
 * brine_grade, brine_run (leave it out to only inspect), then brine_get_account or
 * brine_write_report, and brine_free.
 *
 * The library has no global state, never prints and never exits. One audit belongs to one thread
 * at a time, but for brine_cancel. Callbacks run on the calling thread. A function that takes a
 * brine_error returns false or NULL on failure, with one line for the user in that error. A zeroed
 * options struct asks for the defaults. Returned strings live as long as their audit. */
#ifndef BRINE_H
#define BRINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BRINE_API __attribute__((visibility("default")))

typedef struct brine_audit brine_audit;

typedef struct {
  char message[512];
} brine_error;

typedef struct {
  const char *const *items;
  size_t count;
} brine_strings;

BRINE_API const char *brine_version(void);

BRINE_API brine_audit *brine_new(brine_error *error);

/* Returns at once, even while a cancelled run's thread is inside a long library call: that thread
 * frees what is left. Returns false in that case; a program should then end with _Exit, since exit
 * would shut libraries down under the thread. */
BRINE_API bool brine_free(brine_audit *audit);

/* ---- Reading and grading ---- */

typedef struct {
  const char *format;        /* NULL: found from the contents */
  const char *hash_field;    /* a column's name or number; NULL: found from names and contents */
  const char *account_field; /* likewise */
} brine_input_options;

/* Adds the accounts of a password database. "-" is standard input; options may be NULL. */
BRINE_API bool brine_read_file(brine_audit *audit, const char *path, const brine_input_options *options,
                               brine_error *error);
BRINE_API bool brine_read_memory(brine_audit *audit, const char *name, const void *data, size_t size,
                                 const brine_input_options *options, brine_error *error);

/* Ends the reading: joins each passwd file to a shadow file that was read next to it, and gives every account
 * its findings, by a policy file, or by the built-in policy if that is NULL. */
BRINE_API bool brine_grade(brine_audit *audit, const char *policy_path, brine_error *error);

/* ---- Guessing ---- */

/* With no wordlists, rules or masks: the built-in plan. */
typedef struct {
  brine_strings wordlists; /* paths; "-" is standard input */
  brine_strings rules;     /* paths; several multiply */
  brine_strings masks;     /* masks, or paths of mask files */
  const char *charsets[4]; /* ?1 to ?4 */
  bool increment;
  unsigned increment_min, increment_max; /* 0: no bound */
  brine_strings context;                 /* words about the organisation, for the built-in plan */
  unsigned min_length, max_length;       /* in bytes; 0: no bound */

  /* Published rule files have stray lines. If this is set, and under one rule in a hundred is bad,
   * it is told of those and they are skipped. Otherwise a bad rule is an error. It is also told of a mask
   * that is only one guess. */
  void (*on_warning)(void *context, const char *line);
  void *warning_context;
} brine_guess_options;

typedef enum { BRINE_PEPPER_APPEND, BRINE_PEPPER_PREPEND, BRINE_PEPPER_ARGON2_SECRET } brine_pepper_mode;

typedef struct {
  double seconds;      /* since brine_run was called */
  double fraction;     /* of the work or of the time, whichever ends first; negative if unknown */
  double seconds_left; /* negative if unknown */
  double rate;         /* evaluations a second */
  uint64_t evaluations;
  size_t accounts, weak;
} brine_progress;

#define BRINE_NO_TIME_LIMIT (-1.0)

typedef struct {
  brine_guess_options guesses;
  double seconds;      /* 0: ten minutes for the built-in plan, else no limit */
  const char *devices; /* such as "cpu,cuda:1"; NULL: every GPU once, else the CPU */
  unsigned threads;    /* 0: the affinity mask */
  bool reveal;         /* keep found passwords and exact ranks */

  const char *pepper_path;
  brine_pepper_mode pepper_mode;
  const char *canary_path;  /* lines of account:password that must be confirmed */
  const char *potfile_path; /* read; with `reveal`, also appended to */
  const char *session_path; /* keeps progress, so that a later run does only what is left */
  const char *state_folder; /* with no session: where an interrupted run is kept; NULL: nowhere */

  void (*on_progress)(void *context, const brine_progress *progress); /* about ten times a second */
  void (*on_message)(void *context, const char *line);                /* notices and warnings */
  void *context;
} brine_run_options;

/* Writes this user's usual `state_folder` to `out`, and returns it. NULL if there is none, or no room. */
BRINE_API const char *brine_state_folder(char *out, size_t size);

/* Tests the accounts; once for each audit. Running out of time and being cancelled are not
 * failures. After a failure, the results so far are still true. */
BRINE_API bool brine_run(brine_audit *audit, const brine_run_options *options, brine_error *error);

/* Makes brine_run return within a second. Safe in a signal handler and from any thread. */
BRINE_API void brine_cancel(brine_audit *audit);

/* Fills a new audit with the accounts and results that a session file holds. */
BRINE_API bool brine_read_session(brine_audit *audit, const char *path, bool reveal, brine_error *error);

/* ---- Results ---- */

typedef enum {
  BRINE_WEAK,
  BRINE_SURVIVED,
  BRINE_NO_PASSWORD,
  BRINE_DISABLED,
  BRINE_UNSUPPORTED,
  BRINE_MALFORMED,
  BRINE_UNTESTED,
  BRINE_VERDICT_COUNT
} brine_verdict;

/* Bit numbers in brine_account.findings. */
typedef enum {
  BRINE_OBSOLETE_SCHEME,
  BRINE_LOW_COST,
  BRINE_SHORT_SALT,
  BRINE_REUSED_SALT,
  BRINE_SHARED_HASH,
  BRINE_FLAWED_VARIANT,
  BRINE_FINDING_COUNT
} brine_finding;

/* What kind of guess matched. */
typedef enum {
  BRINE_ORIGIN_NONE,
  BRINE_ORIGIN_EMPTY,
  BRINE_ORIGIN_OWN_NAME,
  BRINE_ORIGIN_CONTEXT,
  BRINE_ORIGIN_COMMON,
  BRINE_ORIGIN_VARIATION,
  BRINE_ORIGIN_WORDLIST,
  BRINE_ORIGIN_MASK,
  BRINE_ORIGIN_REUSED,
  BRINE_ORIGIN_POTFILE
} brine_origin;

/* Against the session's previous run. */
typedef enum { BRINE_UNCHANGED, BRINE_NEWLY_WEAK, BRINE_FIXED } brine_change;

#define BRINE_MAX_PARAMETERS 4

typedef struct {
  const char *name;
  uint64_t value;
} brine_parameter;

typedef struct {
  const char *file;
  uint64_t line;
  const char *name;   /* the file's own bytes, so escape them; NULL for a bare hash */
  const char *scheme; /* NULL if none was recognised */
  brine_parameter parameters[BRINE_MAX_PARAMETERS];
  size_t parameter_count;
  brine_verdict verdict;
  const char *reason; /* for unsupported, malformed and untested */
  bool locked;
  unsigned findings;
  uint64_t guesses;   /* tested; for weak, the rank, rounded up to a power of ten unless revealed */
  const char *device; /* NULL if none tested it */
  brine_change change;

  /* For weak accounts. */
  brine_origin origin;
  bool unconfirmed;        /* the run stopped before the outside library had checked the hit */
  size_t password_group;   /* equal for accounts that share a password; 0 if it shares with none */
  const uint8_t *password; /* NULL unless revealed */
  size_t password_size;
} brine_account;

/* How one input was read. Fields that do not apply are NULL. */
typedef struct {
  const char *name, *format, *account_field, *hash_field;
  size_t accounts;
  size_t other_hashes;      /* that were taken for no account's password, such as tokens */
  const char *other_fields; /* the columns that have those */
} brine_input;

typedef struct {
  size_t accounts;
  size_t verdicts[BRINE_VERDICT_COUNT];
  size_t findings[BRINE_FINDING_COUNT]; /* accounts with each */
  const brine_input *inputs;
  size_t input_count;
  const char *policy; /* its name and date; NULL if not graded */
  bool guessed;       /* false if the audit was only inspected */
  bool interrupted;
  bool revealed;        /* passwords and exact ranks are kept */
  uint64_t evaluations; /* (guess, salt) pairs that this run computed */
  double seconds;       /* from its first batch to its last result */
  brine_strings devices;
} brine_summary;

/* Counts the accounts anew on each call. */
BRINE_API brine_summary brine_get_summary(const brine_audit *audit);

/* Accounts are numbered from 0, in input order. */
BRINE_API brine_account brine_get_account(const brine_audit *audit, size_t index);

/* What to change about one of an account's findings, as a sentence. */
BRINE_API const char *brine_get_advice(const brine_audit *audit, size_t index, brine_finding finding);

typedef enum { BRINE_TEXT, BRINE_JSON, BRINE_CSV, BRINE_HTML } brine_format;

typedef struct {
  brine_format format;
  unsigned columns; /* of the terminal, for text; 0: 80 */
  bool colour;
} brine_report_options;

BRINE_API bool brine_write_report(const brine_audit *audit, const brine_report_options *options, FILE *out,
                                  brine_error *error);

/* Copies text from a file, such as an account's name, in a form that is safe on a terminal: control and
 * format characters and invalid UTF-8 become escapes such as \x1b. Cuts it to fit `size`, which must be 1
 * or more, and returns `out`. */
BRINE_API char *brine_escape(const char *text, char *out, size_t size);

/* ---- Listings ---- */

typedef struct {
  const char *name, *description, *example;
  bool testable; /* false: it is only named and graded */
  bool on_gpu;
} brine_scheme;

/* Returns false past the last one. */
BRINE_API bool brine_get_scheme(size_t index, brine_scheme *scheme);

typedef struct {
  const char *name; /* as brine_run_options.devices takes it */
  const char *description;
  uint64_t memory;
  bool is_default;
  const char *problem; /* why it cannot be used, or NULL */
} brine_device;

BRINE_API bool brine_list_devices(void (*each)(void *context, const brine_device *device), void *context,
                                  brine_error *error);

/* Calls `each` for every guess, until it returns false. */
BRINE_API bool brine_list_guesses(const brine_guess_options *options,
                                  bool (*each)(void *context, const uint8_t *guess, size_t size),
                                  void *context, brine_error *error);
BRINE_API bool brine_count_guesses(const brine_guess_options *options, uint64_t *count, brine_error *error);

#ifdef __cplusplus
}
#endif
#endif

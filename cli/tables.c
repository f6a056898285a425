#include "settings.h"

#include <string.h>

const char program_summary[] =
    "Brine finds the guessable passwords and the cheap hashes in a password database. Use it only on "
    "databases that you are authorised to audit.";

/* clang-format off */
const command_spec command_specs[] = {
    [COMMAND_AUDIT] = {"audit", "FILE...", 1, SIZE_MAX,
        "Test every account in the files against guesses, and report.",
        "brine audit /etc/shadow\n"
        "brine audit users.csv --context Acme --time 1h -o report.html\n"
        "brine audit dump.sql.gz -w words.txt -r best.rule --session nightly.db"},
    [COMMAND_INSPECT] = {"inspect", "FILE...", 1, SIZE_MAX,
        "Grade the hashes against a policy at once, with no guessing.",
        "brine inspect users.csv --policy our.policy"},
    [COMMAND_REPORT] = {"report", "SESSION", 1, 1,
        "Write the report of a saved run.",
        "brine report nightly.db -o report.html"},
    [COMMAND_GUESSES] = {"guesses", "", 0, 0,
        "Print the guesses that an audit would try, one a line.",
        "brine guesses -w words.txt -m '?w?d?d' --count"},
    [COMMAND_DEVICES] = {"devices", "", 0, 0,
        "List the processors and GPUs that can run here.",
        "brine devices"},
    [COMMAND_SCHEMES] = {"schemes", "", 0, 0,
        "List the hash schemes that can be read, with an example each.",
        "brine schemes"},
    [COMMAND_BENCH] = {"bench", "[ALGORITHM...]", 0, SIZE_MAX,
        "Measure the rate of each algorithm on each device.",
        "brine bench bcrypt pbkdf2 --device cpu --time 3s"},
};

const char *const exit_meanings[] = {
    [EXIT_CLEAN] = "Every hash survived; for inspect, there are no findings.",
    [EXIT_FOUND] = "Some account is weak or has no password; for inspect, some account has a finding or no password.",
    [EXIT_ERROR] = "An error: usage, an unreadable file, nothing to audit, no working device, an unwritable report.",
    [EXIT_INCOMPLETE] = "Nothing was found, but some hash was not read or not tested, or the run was interrupted.",
};

enum {
  AUDIT = 1 << COMMAND_AUDIT,
  READING = AUDIT | 1 << COMMAND_INSPECT,
  REPORTING = READING | 1 << COMMAND_REPORT,
  GUESSING = AUDIT | 1 << COMMAND_GUESSES,
  HASHING = AUDIT | 1 << COMMAND_BENCH,
  ANY = (2 << COMMAND_NONE) - 1,
};

#define AT(field) offsetof(settings, field)
#define GUESS(field) AT(run.guesses.field)

static const option_spec guess_options[] = {
    {"wordlist", 'w', "FILE", VALUE_LIST, GUESS(wordlists), GUESSING,
     .help = "Try each line of FILE, which may be compressed, or - for standard input. Repeatable. With no "
             "wordlist, rules or mask, the built-in plan runs."},
    {"rules", 'r', "FILE", VALUE_LIST, GUESS(rules), GUESSING,
     .help = "Vary each word by rules in hashcat's language. Several files multiply."},
    {"mask", 'm', "MASK", VALUE_LIST, GUESS(masks), GUESSING,
     .help = "Try a mask in hashcat's language, or a file of masks. ?w stands for the word. Repeatable."},
    {"custom-charset1", '1', "SET", VALUE_TEXT, GUESS(charsets[0]), GUESSING, .help = "What ?1 stands for in a mask."},
    {"custom-charset2", '2', "SET", VALUE_TEXT, GUESS(charsets[1]), GUESSING, .help = "Likewise ?2."},
    {"custom-charset3", '3', "SET", VALUE_TEXT, GUESS(charsets[2]), GUESSING, .help = "Likewise ?3."},
    {"custom-charset4", '4', "SET", VALUE_TEXT, GUESS(charsets[3]), GUESSING, .help = "Likewise ?4."},
    {"increment", 'i', nullptr, VALUE_NONE, GUESS(increment), GUESSING,
     .help = "Try each mask at every length, shortest first."},
    {"increment-min", 0, "N", VALUE_NUMBER, GUESS(increment_min), GUESSING, .help = "Start --increment at length N."},
    {"increment-max", 0, "N", VALUE_NUMBER, GUESS(increment_max), GUESSING, .help = "End --increment at length N."},
    {"context", 0, "WORD", VALUE_LIST, GUESS(context), GUESSING,
     .help = "Give the built-in plan a word about the organisation. Repeatable."},
    {"min-length", 0, "N", VALUE_NUMBER, GUESS(min_length), GUESSING, .help = "Skip guesses of fewer than N bytes."},
    {"max-length", 0, "N", VALUE_NUMBER, GUESS(max_length), GUESSING, .help = "Skip guesses of more than N bytes."},
    {"count", 0, nullptr, VALUE_NONE, AT(count), 1 << COMMAND_GUESSES, .help = "Print only how many there are."},
    {0},
};

static const option_spec input_options[] = {
    {"input-format", 0, "NAME", VALUE_TEXT, AT(input.format), READING,
     "Read the files as this format, such as shadow, csv, json, ldif or sql. Default: found from the contents.",
     "shadow passwd htpasswd hashes lines csv tsv psql json jsonl ldif sql"},
    {"hash-field", 0, "COLUMN", VALUE_TEXT, AT(input.hash_field), READING,
     .help = "Take hashes from the column with this name or number."},
    {"account-field", 0, "COLUMN", VALUE_TEXT, AT(input.account_field), READING,
     .help = "Take account names from the column with this name or number."},
    {"policy", 0, "FILE", VALUE_TEXT, AT(policy_path), READING,
     .help = "Grade hashes by this policy. Default: OWASP's minimums."},
    {"pepper-file", 0, "FILE", VALUE_TEXT, AT(run.pepper_path), AUDIT,
     .help = "FILE holds a secret that the application mixes into every password."},
    {"pepper-mode", 0, "MODE", VALUE_CHOICE, AT(run.pepper_mode), AUDIT,
     "How it does so: append (the default), prepend or argon2-secret.", "append prepend argon2-secret"},
    {"canary", 0, "FILE", VALUE_TEXT, AT(run.canary_path), AUDIT,
     .help = "FILE has lines of account:password that are known to be right. Stop if one cannot be confirmed."},
    {0},
};

static const option_spec run_options[] = {
    {"time", 0, "DURATION", VALUE_DURATION, AT(run.seconds), HASHING,
     "Stop after 90s, 10m, 1h30m, 2d or the like; none for no limit. Default: 10m for the built-in plan, else "
     "none; for bench, 1s a row.", "90s 10m 1h 8h none"},
    {"device", 0, "LIST", VALUE_TEXT, AT(run.devices), HASHING,
     "Use these: cpu, cpu:ISA, cuda[:N], opencl[:N], with commas between. Default: every GPU, else the CPU.",
     "cpu cuda opencl"},
    {"threads", 0, "N", VALUE_NUMBER, AT(run.threads), HASHING, .help = "Use N CPU threads. Default: all allowed."},
    {"session", 0, "FILE", VALUE_TEXT, AT(run.session_path), AUDIT,
     .help = "Keep progress and results in FILE; a later run with it does only what is left."},
    {"potfile", 0, "FILE", VALUE_TEXT, AT(run.potfile_path), AUDIT,
     .help = "Confirm the entries of hashcat's or John's pot file. With --reveal, add new ones to it."},
    {"quiet", 'q', nullptr, VALUE_NONE, AT(quiet), AUDIT, .help = "Show no progress."},
    {0},
};

static const option_spec report_options[] = {
    {"format", 0, "FORMAT", VALUE_CHOICE, AT(format), REPORTING,
     "text, json, csv or html. Default: by the extension of --output, else text.", "text json csv html"},
    {"output", 'o', "FILE", VALUE_TEXT, AT(output_path), REPORTING,
     .help = "Write the report to FILE, readable by you alone. Default: standard output."},
    {"reveal", 0, nullptr, VALUE_NONE, AT(run.reveal), REPORTING,
     .help = "Show and store the passwords that are found. Without this, none leaves memory."},
    {0},
};

static const option_spec general_options[] = {
    {"help", 'h', nullptr, VALUE_NONE, AT(help), ANY, .help = "Show help for the command."},
    {"version", 'V', nullptr, VALUE_NONE, AT(version), ANY, .help = "Show the version."},
    {0},
};
/* clang-format on */

const option_group option_groups[] = {{"Guesses", guess_options},   {"Input", input_options},
                                      {"Running", run_options},     {"Report", report_options},
                                      {"General", general_options}, {0}};

const option_spec *option_at(size_t index) {
  for (const option_group *group = option_groups; group->title; group++)
    for (const option_spec *option = group->options; option->name; option++)
      if (index-- == 0)
        return option;
  return nullptr;
}

bool option_takes_file(const option_spec *option) {
  static const char *const names[] = {"FILE", "MASK", "SET"};
  for (size_t i = 0; option->value_name && i < LENGTH(names); i++)
    if (strcmp(option->value_name, names[i]) == 0)
      return true;
  return false;
}

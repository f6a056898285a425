#include "report/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

const term verdict_terms[] = {
    [BRINE_WEAK] = {"weak", "weak"},
    [BRINE_SURVIVED] = {"survived", "survived"},
    [BRINE_NO_PASSWORD] = {"no-password", "no password"},
    [BRINE_DISABLED] = {"disabled", "disabled"},
    [BRINE_UNSUPPORTED] = {"unsupported", "unsupported"},
    [BRINE_MALFORMED] = {"malformed", "malformed"},
    [BRINE_UNTESTED] = {"untested", "untested"},
};

const char *const verdict_meanings[] = {
    [BRINE_WEAK] = "The password was guessed",
    [BRINE_SURVIVED] = "No guess matched",
    [BRINE_NO_PASSWORD] = "Anyone can log in",
    [BRINE_DISABLED] = "No hash to test",
    [BRINE_UNSUPPORTED] = "Of a kind that cannot be tested",
    [BRINE_MALFORMED] = "The entry is damaged",
    [BRINE_UNTESTED] = "No guess was tried",
};

const term finding_terms[] = {
    [BRINE_OBSOLETE_SCHEME] = {"obsolete-scheme", "obsolete scheme"},
    [BRINE_LOW_COST] = {"low-cost", "low cost"},
    [BRINE_SHORT_SALT] = {"short-salt", "short salt"},
    [BRINE_REUSED_SALT] = {"reused-salt", "reused salt"},
    [BRINE_SHARED_HASH] = {"shared-hash", "shared hash"},
    [BRINE_FLAWED_VARIANT] = {"flawed-variant", "flawed variant"},
};

const term origin_terms[] = {
    [BRINE_ORIGIN_NONE] = {"unknown", "guessed"},
    [BRINE_ORIGIN_EMPTY] = {"empty", "the empty password"},
    [BRINE_ORIGIN_OWN_NAME] = {"own-name", "made from its own name"},
    [BRINE_ORIGIN_CONTEXT] = {"context", "made from a word about the organisation"},
    [BRINE_ORIGIN_COMMON] = {"common", "a common password"},
    [BRINE_ORIGIN_VARIATION] = {"variation", "a variation of a known word"},
    [BRINE_ORIGIN_WORDLIST] = {"wordlist", "in the wordlist"},
    [BRINE_ORIGIN_MASK] = {"mask", "fits a guessable pattern"},
    [BRINE_ORIGIN_REUSED] = {"reused", "the same as another account's"},
    [BRINE_ORIGIN_POTFILE] = {"potfile", "already in the pot file"},
};

const term change_terms[] = {
    [BRINE_UNCHANGED] = {"", ""},
    [BRINE_NEWLY_WEAK] = {"newly-weak", "newly weak"},
    [BRINE_FIXED] = {"fixed", "fixed"},
};

phrase phrase_of(const char *format, ...) {
  phrase out;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(out.text, sizeof out.text, format, arguments);
  va_end(arguments);
  return out;
}

static void append(phrase *list, const char *text) {
  strncat(list->text, text, sizeof list->text - strlen(list->text) - 1);
}

void phrase_add(phrase *list, const char *separator, const char *item) {
  if (list->text[0])
    append(list, separator);
  append(list, item);
}

phrase grouped(uint64_t number) {
  if (number < 1000)
    return phrase_of("%" PRIu64, number);
  return phrase_of("%s,%03" PRIu64, grouped(number / 1000).text, number % 1000);
}

phrase counted(uint64_t number, const char *one, const char *many) {
  return phrase_of("%s %s", grouped(number).text, number == 1 ? one : many);
}

phrase accounts_counted(uint64_t number) {
  return counted(number, "account", "accounts");
}

phrase parameters_phrase(const brine_account *account) {
  phrase out = {""};
  for (size_t i = 0; i < account->parameter_count; i++)
    phrase_add(&out, " ",
               phrase_of("%s=%" PRIu64, account->parameters[i].name, account->parameters[i].value).text);
  return out;
}

phrase setting_phrase(const brine_account *account) {
  phrase out = {""};
  if (account->scheme)
    phrase_add(&out, " ", account->scheme);
  if (account->parameter_count > 0)
    phrase_add(&out, " ", parameters_phrase(account).text);
  return out;
}

phrase guesses_phrase(const brine_account *account, const char *at_most) {
  if (account->guesses == 0)
    return (phrase){""};
  const bool rounded = account->verdict == BRINE_WEAK && !account->password;
  return phrase_of("%s%s", rounded ? at_most : "", grouped(account->guesses).text);
}

phrase findings_phrase(unsigned findings) {
  phrase out = {""};
  for (unsigned finding = 0; finding < BRINE_FINDING_COUNT; finding++)
    if (findings >> finding & 1)
      phrase_add(&out, ", ", finding_terms[finding].label);
  return out;
}

phrase remarks_phrase(const brine_account *account) {
  phrase out = {""};
  if (account->verdict == BRINE_WEAK)
    phrase_add(&out, "; ", origin_terms[account->origin].label);
  if (account->reason)
    phrase_add(&out, "; ", account->reason);
  if (account->unconfirmed)
    phrase_add(&out, "; ", "not double-checked");
  if (account->locked)
    phrase_add(&out, "; ", "locked");
  if (account->change != BRINE_UNCHANGED)
    phrase_add(&out, "; ", change_terms[account->change].label);
  return out;
}

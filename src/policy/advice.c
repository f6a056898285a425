/* What to change about each finding. */
#include "policy/policy.h"

#include "database/audit.h"

#include <inttypes.h>
#include <stdarg.h>

[[gnu::format(printf, 3, 4)]] static void append(char *text, size_t room, const char *format, ...) {
  const size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, room - used, format, arguments);
  va_end(arguments);
}

static void write_cost_advice(scheme_rule *rule, const scheme *kind) {
  brine_parameter parameters[BRINE_MAX_PARAMETERS];
  const size_t count = scheme_parameters(kind, &(hash_spec){}, parameters);
  char *text = rule->cost_advice;
  const size_t room = sizeof rule->cost_advice;
  append(text, room, "Raise %s to at least", kind->name);
  for (size_t choice = 0; choice < rule->choice_count; choice++) {
    append(text, room, "%s", choice == 0 ? "" : choice == 1 ? " (or" : ";");
    for (size_t i = 0; i < count; i++)
      if (rule->choices[choice][i] > 0)
        append(text, room, " %s=%" PRIu64, parameters[i].name, rule->choices[choice][i]);
  }
  append(text, room, "%s, and rehash each password at its next login.", rule->choice_count > 1 ? ")" : "");
}

void policy_write_advice(policy *rules) {
  snprintf(rules->scheme_advice, sizeof rules->scheme_advice,
           "Move to %s, and have these passwords set again.",
           rules->preferred[0] ? rules->preferred : "a scheme that the policy accepts");
  snprintf(rules->salt_advice, sizeof rules->salt_advice,
           "Use random salts of at least %" PRIu64 " bytes, and rehash each password at its next login.",
           rules->salt_size);
  for (size_t i = 0; i < SCHEME_COUNT; i++)
    if (rules->rules[i].choice_count > 0)
      write_cost_advice(&rules->rules[i], &schemes[i]);
}

const char *brine_get_advice(const brine_audit *audit, size_t index, brine_finding finding) {
  const account *entry = &audit->db.accounts.items[index];
  const policy *rules = entry->scheme ? audit->policy : nullptr;
  const bool obsolete = entry->findings >> BRINE_OBSOLETE_SCHEME & 1;
  static const char comes_with_scheme[] =
      "Leave this scheme: an accepted one gives each password a long salt of its own.";

  switch (finding) {
  case BRINE_OBSOLETE_SCHEME:
    return rules ? rules->scheme_advice
                 : "Move to a scheme that the policy accepts, and have these passwords set again.";
  case BRINE_LOW_COST:
    return rules && !obsolete
               ? policy_rule(rules, entry->scheme)->cost_advice
               : "Raise the cost to the policy's minimum, and rehash each password at its next login.";
  case BRINE_SHORT_SALT:
    if (obsolete)
      return comes_with_scheme;
    return rules ? rules->salt_advice
                 : "Use longer random salts, and rehash each password at its next login.";
  case BRINE_REUSED_SALT:
    return obsolete ? comes_with_scheme
                    : "Make a new random salt for every password, and rehash each at its next login.";
  case BRINE_SHARED_HASH:
    return "These accounts have the same password: give each its own, and never copy a hash between "
           "accounts.";
  case BRINE_FLAWED_VARIANT:
    return entry->scheme && entry->scheme->algorithm == ALGORITHM_ARGON2
               ? "Rehash with Argon2 version 19: version 16 can be attacked with less memory than it asks "
                 "for."
               : "Rehash with bcrypt's $2b$: under $2x$ and $2$, different passwords can give the same hash.";
  default:
    return "";
  }
}

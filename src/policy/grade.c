/* Gives each account its findings. */
#include "policy/policy.h"

#include "base/error.h"
#include "database/audit.h"

#define BIT(finding) ((uint8_t)(1U << (finding)))

static bytes salt_of(const hash_spec *hash) {
  return hash->algorithm == ALGORITHM_CRYPT ? hash->extra : hash->salt;
}

static bool costs_enough(const scheme_rule *rule, const scheme *kind, const hash_spec *hash) {
  brine_parameter parameters[BRINE_MAX_PARAMETERS];
  const size_t count = scheme_parameters(kind, hash, parameters);
  for (size_t choice = 0; choice < rule->choice_count; choice++) {
    size_t met = 0;
    while (met < count && parameters[met].value >= rule->choices[choice][met])
      met++;
    if (met == count)
      return true;
  }
  return false;
}

static bool is_flawed(const hash_spec *hash) {
  if (hash->algorithm == ALGORITHM_BCRYPT)
    return hash->variant == BCRYPT_2X || hash->variant == BCRYPT_2;
  return hash->algorithm == ALGORITHM_ARGON2 && hash->version < 19;
}

/* What a hash shows by itself. */
static uint8_t own_findings(const policy *rules, const scheme *kind, const hash_spec *hash) {
  const scheme_rule *rule = policy_rule(rules, kind);
  uint8_t findings = 0;
  if (rule->choice_count == 0)
    findings |= BIT(BRINE_OBSOLETE_SCHEME);
  else if (!costs_enough(rule, kind, hash))
    findings |= BIT(BRINE_LOW_COST);
  if (hash->digest.size > 0 && salt_of(hash).size < rules->salt_size)
    findings |= BIT(BRINE_SHORT_SALT);
  if (is_flawed(hash))
    findings |= BIT(BRINE_FLAWED_VARIANT);
  return findings;
}

/* What a distinct hash shows beside the others. */
typedef struct {
  uint32_t first_account_plus_one;
  uint8_t findings;
} comparison;

static bool find_reused_salts(const database *db, comparison *compared) {
  lookup first_users = {};
  bool done = true;
  for (uint32_t i = 0; done && i < db->hashes.count; i++) {
    const bytes salt = salt_of(&db->hashes.items[i].spec);
    if (salt.size == 0)
      continue;
    const uint64_t code = lookup_code(salt, 0);
    uint32_t other;
    bool reused = false;
    for (lookup_search search = lookup_start(&first_users, code); !reused && lookup_next(&search, &other);)
      reused = bytes_equal(salt, salt_of(&db->hashes.items[other].spec));
    if (reused)
      compared[i].findings = compared[other].findings = BIT(BRINE_REUSED_SALT);
    else
      done = lookup_add(&first_users, code, i);
  }
  lookup_free(&first_users);
  return done;
}

/* An account that appears twice, as in a file and its backup, shares with nobody. */
static bool same_name(const account *a, const account *b) {
  return a->name && b->name && strcmp(a->name, b->name) == 0;
}

static void find_shared_hashes(const database *db, comparison *compared) {
  for (uint32_t i = 0; i < db->accounts.count; i++) {
    const account *entry = &db->accounts.items[i];
    /* Clear text has no digest: nothing of it is kept. */
    if (entry->hash == NO_HASH || db->hashes.items[entry->hash].spec.digest.size == 0)
      continue;
    comparison *hash = &compared[entry->hash];
    if (hash->first_account_plus_one == 0)
      hash->first_account_plus_one = i + 1;
    else if (!same_name(entry, &db->accounts.items[hash->first_account_plus_one - 1]))
      hash->findings |= BIT(BRINE_SHARED_HASH);
  }
}

static bool grade(database *db, const policy *rules) {
  comparison *compared = calloc(db->hashes.count + 1, sizeof *compared);
  const bool done = compared && find_reused_salts(db, compared);
  if (done) {
    find_shared_hashes(db, compared);
    for (size_t i = 0; i < db->accounts.count; i++) {
      account *entry = &db->accounts.items[i];
      if (entry->hash != NO_HASH)
        entry->findings = compared[entry->hash].findings |
                          own_findings(rules, entry->scheme, &db->hashes.items[entry->hash].spec);
    }
  }
  free(compared);
  return done;
}

bool brine_grade(brine_audit *audit, const char *policy_path, brine_error *error) {
  policy *rules = database_unshadow(&audit->db, error) ? policy_load(policy_path, error) : nullptr;
  if (!rules)
    return false;
  const char *name = arena_copy(&audit->db.text, bytes_of(rules->name));
  if (!name || !grade(&audit->db, rules)) {
    free(rules);
    return fail_memory(error);
  }
  free((void *)audit->policy);
  audit->policy = rules;
  audit->policy_name = name;
  return true;
}

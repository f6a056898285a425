#include "report/overview.h"

#include "base/lookup.h"
#include "base/number.h"

/* The findings that follow from how hashes are made, and not from one account's password or salt. */
enum {
  SETTING_FINDINGS =
      1 << BRINE_OBSOLETE_SCHEME | 1 << BRINE_LOW_COST | 1 << BRINE_SHORT_SALT | 1 << BRINE_FLAWED_VARIANT
};

/* The library's strings last as long as the audit, but equal ones may lie at different addresses. */
typedef struct {
  const char *text;
  uint64_t numbers[BRINE_MAX_PARAMETERS + 1];
} group_key;

typedef struct {
  account_groups *groups;
  ARRAY(group_key) keys;
  lookup table;
  uint32_t latest; /* neighbouring accounts are mostly alike */
} grouping;

static bool same_key(const group_key *a, const group_key *b) {
  return memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0 &&
         (a->text == b->text || strcmp(a->text, b->text) == 0);
}

/* Adds `fresh` if the key is new. NULL if memory ran out. */
static account_group *group_for(grouping *by, const group_key *key, account_group fresh) {
  if (by->keys.count > 0 && same_key(key, &by->keys.items[by->latest]))
    return &by->groups->items[by->latest];
  const uint64_t code = lookup_code(
      bytes_of(key->text), lookup_code((bytes){(const uint8_t *)key->numbers, sizeof key->numbers}, 0));
  for (lookup_search search = lookup_start(&by->table, code); lookup_next(&search, &by->latest);)
    if (same_key(key, &by->keys.items[by->latest]))
      return &by->groups->items[by->latest];
  by->latest = (uint32_t)by->keys.count;
  if (!array_push(&by->keys, *key) || !array_push(by->groups, fresh) ||
      !lookup_add(&by->table, code, by->latest))
    return nullptr;
  return &by->groups->items[by->latest];
}

static bool join(account_group *group, size_t index, const brine_account *account) {
  if (!group)
    return false;
  if (group->accounts < GROUP_MEMBERS)
    group->members[group->accounts] = index;
  group->accounts++;
  group->tested += account->verdict == BRINE_WEAK || account->verdict == BRINE_SURVIVED;
  group->weak += account->verdict == BRINE_WEAK;
  return true;
}

static bool join_setting(grouping *by, size_t index, const brine_account *account) {
  if (!account->scheme || account->verdict == BRINE_MALFORMED)
    return true;
  const unsigned findings = account->findings & SETTING_FINDINGS;
  group_key key = {account->scheme, {findings}};
  for (size_t i = 0; i < account->parameter_count; i++)
    key.numbers[i + 1] = account->parameters[i].value;
  return join(group_for(by, &key, (account_group){.findings = findings}), index, account);
}

static bool join_advice(grouping *by, const brine_audit *audit, size_t index, const brine_account *account) {
  for (unsigned finding = 0; account->findings >> finding; finding++) {
    if (!(account->findings >> finding & 1))
      continue;
    const group_key key = {brine_get_advice(audit, index, finding), {finding}};
    if (!join(group_for(by, &key, (account_group){.findings = 1U << finding, .advice = key.text}), index,
              account))
      return false;
  }
  return true;
}

static bool join_password(grouping *by, size_t index, const brine_account *account) {
  const group_key key = {"", {account->password_group}};
  return account->password_group == 0 || join(group_for(by, &key, (account_group){}), index, account);
}

static void tally(overview *view, size_t index, const brine_account *account) {
  join(&view->verdicts[account->verdict], index, account);
  if (account->change != BRINE_UNCHANGED)
    join(account->change == BRINE_FIXED ? &view->fixed : &view->newly_weak, index, account);
  view->flagged += account->findings != 0;
  if (account->verdict == BRINE_SURVIVED) {
    view->fewest_guesses = smaller(view->fewest_guesses, account->guesses);
    view->most_guesses = larger(view->most_guesses, account->guesses);
  }
  if (account->verdict == BRINE_WEAK) {
    uint64_t limit = 1;
    for (size_t decade = 0; decade < DECADES; decade++, limit *= 10)
      view->found_within[decade] += account->guesses <= limit;
  }
}

static int largest_first(const void *left, const void *right) {
  const account_group *a = left, *b = right;
  if (a->accounts != b->accounts)
    return a->accounts > b->accounts ? -1 : 1;
  if (a->members[0] != b->members[0])
    return a->members[0] < b->members[0] ? -1 : 1;
  return (int)a->findings - (int)b->findings;
}

static void finish(grouping *by) {
  if (by->groups->count > 0)
    qsort(by->groups->items, by->groups->count, sizeof(account_group), largest_first);
  free(by->keys.items);
  lookup_free(&by->table);
}

bool overview_make(const brine_audit *audit, overview *made) {
  *made = (overview){.summary = brine_get_summary(audit), .fewest_guesses = UINT64_MAX};
  grouping settings = {.groups = &made->settings}, advice = {.groups = &made->advice},
           passwords = {.groups = &made->passwords};
  bool ok = true;
  for (size_t i = 0; ok && i < made->summary.accounts; i++) {
    const brine_account account = brine_get_account(audit, i);
    tally(made, i, &account);
    ok = join_setting(&settings, i, &account) && join_advice(&advice, audit, i, &account) &&
         join_password(&passwords, i, &account);
  }
  finish(&settings);
  finish(&advice);
  finish(&passwords);
  return ok;
}

void overview_free(overview *view) {
  free(view->settings.items);
  free(view->advice.items);
  free(view->passwords.items);
}

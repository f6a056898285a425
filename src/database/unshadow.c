/* A passwd file has the personal names of the accounts whose hashes are in its shadow file. */
#include "base/error.h"
#include "database/database.h"

typedef struct {
  account *first, *end;
} account_range;

static bool is_format(const database *db, size_t input, const char *format) {
  return input < db->inputs.count && strcmp(db->inputs.items[input].format, format) == 0;
}

static uint64_t name_code(const account *entry) {
  return lookup_code(bytes_of(entry->name), 0);
}

static bool lend_names(account_range passwd, account_range shadow) {
  lookup by_name = {0};
  bool ok = true;
  for (account *each = shadow.first; ok && each < shadow.end; each++)
    if (each->name && !each->about)
      ok = lookup_add(&by_name, name_code(each), (uint32_t)(each - shadow.first));
  for (const account *each = passwd.first; ok && each < passwd.end; each++) {
    uint32_t at;
    if (!each->name)
      continue;
    for (lookup_search search = lookup_start(&by_name, name_code(each)); lookup_next(&search, &at);)
      if (strcmp(shadow.first[at].name, each->name) == 0)
        shadow.first[at].about = each->about;
  }
  lookup_free(&by_name);
  return ok;
}

static bool has_any_password(account_range accounts) {
  for (const account *each = accounts.first; each < accounts.end; each++)
    if (each->verdict != BRINE_DISABLED)
      return true;
  return false;
}

bool database_unshadow(database *db, brine_error *error) {
  const brine_input *inputs = db->inputs.items;
  account_range own = {.end = db->accounts.items};
  for (size_t i = 0; i < db->inputs.count; i++) {
    own = (account_range){own.end, own.end + inputs[i].accounts};
    if (!is_format(db, i, "passwd"))
      continue;
    const bool follows = i > 0 && is_format(db, i - 1, "shadow"), leads = is_format(db, i + 1, "shadow");
    if (!follows && !leads && !has_any_password(own))
      return fail(error,
                  "%s: holds no password hashes; name its shadow file, such as /etc/shadow, next to it",
                  inputs[i].name);
    if ((follows && !lend_names(own, (account_range){own.first - inputs[i - 1].accounts, own.first})) ||
        (leads && !lend_names(own, (account_range){own.end, own.end + inputs[i + 1].accounts})))
      return fail_memory(error);
  }
  return true;
}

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
  lookup by_name = {};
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
  account_range own = {.end = db->accounts.items};
  for (size_t i = 0; i < db->inputs.count; i++) {
    own = (account_range){own.end, own.end + db->inputs.items[i].accounts};
    const bool is_passwd = is_format(db, i, "passwd");
    if (is_passwd ? is_format(db, i + 1, "shadow")
                  : is_format(db, i, "shadow") && is_format(db, i + 1, "passwd")) {
      const account_range next = {own.end, own.end + db->inputs.items[++i].accounts};
      if (!(is_passwd ? lend_names(own, next) : lend_names(next, own)))
        return fail_memory(error);
      own = next;
    } else if (is_passwd && !has_any_password(own)) {
      return fail(error,
                  "%s: holds no password hashes; name its shadow file, such as /etc/shadow, next to it",
                  db->inputs.items[i].name);
    }
  }
  return true;
}

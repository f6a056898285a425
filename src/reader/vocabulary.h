/* What the name of a column, key or attribute says about its values. */
#pragma once

#include "base/bytes.h"

typedef enum {
  ROLE_NONE,

  /* Who the account is. */
  ROLE_ID,
  ROLE_PERSON, /* a person's name, or a part of one */
  ROLE_EMAIL,
  ROLE_NAME, /* a login in some applications, and a person's name in others */
  ROLE_USER, /* a login in some, and a number in others */
  ROLE_LOGIN,

  /* Values that must never be shown. */
  ROLE_PASSWORD,
  ROLE_HASH,         /* of a password, or of anything else */
  ROLE_SECRET,       /* a name that we do not know, with a part such as "pass" */
  ROLE_OTHER_SECRET, /* tokens, and passwords that are no longer in use */
  ROLE_SALT,

  /* The other parts of Gitea's and Keycloak's records. */
  ROLE_GITEA_ALGORITHM,
  ROLE_KEYCLOAK_PARAMETERS,
  ROLE_TYPE,
} column_role;

/* Letter case, spaces and punctuation do not count. A name may be a path, as in `fields.password`. */
column_role role_of(bytes name);

static inline bool role_is_identity(column_role role) {
  return role >= ROLE_ID && role <= ROLE_LOGIN;
}

static inline bool role_is_secret(column_role role) {
  return role >= ROLE_PASSWORD && role <= ROLE_SALT;
}

/* False for roles that were guessed from a part of the name, as a clear-text password might be. */
static inline bool role_is_certain(column_role role) {
  return role != ROLE_NONE && role != ROLE_SECRET && role != ROLE_OTHER_SECRET;
}

/* For names that are not known whole: `admin_password`, but not `has_password`; `staff_login`. */
bool ends_like_password(bytes name);
bool ends_like_name(bytes name);

/* True for `api_key` and `webhook_url`, whose values may be secret and so must not stand for an account. */
bool may_name_a_key(bytes name);

/* True for a path such as `manager.email`, which describes something other than the account. */
bool path_is_foreign(bytes path);

/* True for a key such as `users`. */
bool names_account_list(bytes name);

/* True for Keycloak's types of credential that are stored like a password but are none. */
bool names_other_credential(bytes type);

/* True if the user's --hash-field or --account-field means this name. Either may leave out leading
 * parts, so `password` and `public.users.password` both mean `users.password`. */
bool option_means(const char *option, bytes name);

#include "reader/column.h"

#include "base/lookup.h"
#include "base/text.h"
#include "scheme/scheme.h"

/* Shorter values are placeholders such as `*` and `!!`, or too short to tell anything. */
#define SHORTEST_TELLING 3

/* A number, a date, a UUID or the like. */
static bool is_number_like(bytes value) {
  const size_t hex = text_span(value, "0123456789abcdefABCDEF-");
  return text_span(value, "0123456789-+.,:/ TZ") == value.size || (hex == value.size && hex >= 16);
}

void column_sample(column *field, bytes value) {
  if (value.size == 0 || field->values == COLUMN_SAMPLE)
    return;
  const bool is_number = is_number_like(value);
  if (value.size < SHORTEST_TELLING && !is_number && !is_letter(value.data[0]))
    return;
  const hash_likeness likeness = scheme_likeness(value);
  const uint64_t code = lookup_code(value, 0);
  field->values++;
  field->hashes += likeness == LIKE_HASH;
  field->broken += likeness == LIKE_BROKEN;
  field->maybes += likeness == LIKE_MAYBE;
  field->numbers += is_number;
  field->emails += bytes_contain(value, '@');
  field->spaced += bytes_contain(value, ' ');
  field->repeats += code == field->last_code;
  field->last_code = code;
}

static bool mostly(const column *field, uint32_t count) {
  return 2 * count > field->values;
}

static bool often(const column *field, uint32_t count) {
  return 4 * count > field->values;
}

static account_rank rank_by_values(const column *field) {
  if (field->values == 0 || field->hashes > 0 || field->broken == field->values ||
      field->maybes == field->values || often(field, field->repeats) || may_name_a_key(field->name))
    return RANK_NONE;
  if (mostly(field, field->numbers))
    return field->position == 1 ? RANK_NUMBER : RANK_NONE;
  const bool is_nameless = field->name.size == 0;
  if (often(field, field->spaced))
    return is_nameless ? RANK_WORDS : RANK_NONE;
  /* With no header, words and addresses rank alike, so the leftmost is taken. */
  return is_nameless || mostly(field, field->emails) ? RANK_EMAIL : RANK_WORDS;
}

static account_rank rank_by_name(const column *field) {
  const bool is_numbers = mostly(field, field->numbers);
  switch (field->role) {
  case ROLE_LOGIN:
    return RANK_LOGIN;
  case ROLE_USER:
    return is_numbers ? RANK_USER_NUMBER : RANK_USER;
  case ROLE_NAME:
    if (field->table->is_gitea) /* whose login_name is a name in another system */
      return RANK_CERTAIN;
    if (is_numbers)
      return RANK_NUMBER;
    return often(field, field->spaced) ? RANK_PERSON : RANK_NAME;
  case ROLE_EMAIL:
    return RANK_EMAIL;
  case ROLE_PERSON:
    return RANK_WORDS;
  case ROLE_ID:
    return is_numbers ? RANK_NUMBER : RANK_WORDS;
  case ROLE_NONE:
    return rank_by_values(field);
  default:
    return RANK_NONE;
  }
}

void column_rank(column *field, circumstances given) {
  field->rank = rank_by_name(field);
  if (field->is_foreign && field->rank > RANK_WORDS)
    field->rank = RANK_WORDS;
  if (given.account_is_named)
    field->rank = field->named_account ? RANK_CERTAIN : RANK_NONE;
  if (field->named_hash)
    field->rank = RANK_NONE;
  const column *best = field->table->account;
  if (field->rank > (best ? best->rank : RANK_NONE))
    field->table->account = field;
}

static password_claim last_resort_if(bool condition) {
  return condition ? CLAIM_LAST_RESORT : CLAIM_NONE;
}

static bool has_hash_shape(const column *field) {
  return mostly(field, field->hashes + field->broken + field->maybes);
}

static bool has_varied_text(const column *field) {
  return field->values > 0 && !mostly(field, field->numbers) && !often(field, field->repeats);
}

bool column_is_personal(const column *field) {
  if (field->is_foreign || field->claim != CLAIM_NONE || field->role == ROLE_ID)
    return false;
  if (field->role != ROLE_NONE)
    return role_is_identity(field->role) && !(field->role == ROLE_USER && mostly(field, field->numbers));
  return mostly(field, field->emails) ||
         (field->may_be_name && has_varied_text(field) && !has_hash_shape(field));
}

bool column_may_hide(const column *field, bytes value) {
  if (field->table->claim != CLAIM_NONE || value.size == 0)
    return false;
  if (field->may_be_password)
    return value.size > strlen("false") && !is_number_like(value);
  const bool has_digests = field->hashes > 0 || (field->name.size == 0 && mostly(field, field->maybes));
  return has_digests && scheme_likeness(value) == LIKE_MAYBE;
}

static password_claim claim_by_values(const column *field, account_rank names, circumstances given) {
  if (field->hashes > 0 && has_hash_shape(field))
    return CLAIM_HASHES;
  if (given.table_is_alone)
    return last_resort_if(field->hashes > 0 || has_hash_shape(field));
  return last_resort_if(often(field, field->hashes) && names >= RANK_EMAIL);
}

static password_claim claim_of(const column *field, circumstances given) {
  const sheet_table *owner = field->table;
  const account_rank names = owner->account ? owner->account->rank : RANK_NONE;
  const bool is_of_accounts = given.table_is_alone || (names >= RANK_USER && !owner->needs_hashes);

  switch (field->role) {
  case ROLE_PASSWORD:
    if (field->hashes + field->broken > 0)
      return CLAIM_NAME_AND_HASHES;
    if (field->maybes > 0 && !owner->needs_hashes)
      return CLAIM_NAME_AND_SHAPE;
    return is_of_accounts || (names > RANK_NONE && !owner->needs_hashes) ? CLAIM_NAME : CLAIM_NONE;
  case ROLE_HASH:
  case ROLE_SECRET:
    if (field->hashes > 0)
      return CLAIM_NAME_AND_HASHES;
    if (has_hash_shape(field) && is_of_accounts)
      return field->role == ROLE_HASH ? CLAIM_NAME_AND_SHAPE : CLAIM_LAST_RESORT;
    /* Clear text under such a name is as often a setting as an account's password. */
    if (field->may_be_password && has_hash_shape(field) && !owner->needs_hashes)
      return CLAIM_LAST_RESORT;
    return last_resort_if((field->role == ROLE_HASH || field->may_be_password) && given.table_is_alone);
  case ROLE_NONE:
    return claim_by_values(field, names, given);
  default:
    return last_resort_if(field->hashes > 0 && given.table_is_alone);
  }
}

void column_claim(column *field, circumstances given) {
  password_claim claim = field->named_hash ? CLAIM_NAME_AND_HASHES : CLAIM_NONE;
  if (!given.hash_is_named)
    claim = claim_of(field, given);
  if (claim > field->claim)
    field->claim = claim;
  if (claim > field->table->claim) {
    field->table->claim = claim;
    field->table->password = field;
  }
}

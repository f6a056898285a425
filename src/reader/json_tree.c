#include "reader/json_tree.h"

#include "base/error.h"
#include "base/text.h"

#include <inttypes.h>

/* A container that holds this many values is taken to be a list, so that it need not be held. */
#define LONGEST_PART 4096
#define LONGEST_KEY 128
#define LONGEST_PATH 512
#define ROLE_CACHE_SIZE 1024
#define SHORTEST_CANDIDATE 12

/* What a value is or contains. */
enum {
  HAS_PASSWORD = 1,
  HAS_LOGIN = 2, /* or an e-mail address */
  HAS_NAME = 4,  /* which things other than accounts have too */
  HAS_ROWS = 8,  /* of accounts, which have been taken out */
};

/* Held values lie in document order, each before its descendants. */
typedef struct {
  size_t key, value; /* offsets in `text`; the value follows the key */
  size_t value_size;
  size_t size; /* in nodes, with its descendants */
  uint64_t line;
  json_kind kind;
  column_role role; /* of its key */
  unsigned contents;
} node;

/* An open container. The first stands for the sequence of top-level values. */
typedef struct {
  size_t node;
  size_t children, with_passwords;
  bool is_list;    /* each child is a row */
  bool is_account; /* it has a login of its own */
  bool is_ignored; /* under a key such as `password_history` */
} frame;

struct json_tree {
  sheet *sheet;
  bool is_lines;
  ARRAY(node) nodes;
  byte_array text, path;
  size_t key; /* where the next value's key starts in `text` */
  frame frames[JSON_MAX_DEPTH + 1], *top;
  field_list fields;
  struct {
    uint64_t code;
    column_role role;
  } roles[ROLE_CACHE_SIZE];
};

json_tree *json_tree_new(sheet *to, bool is_lines) {
  json_tree *tree = calloc(1, sizeof *tree);
  if (!tree || !array_push(&tree->nodes, (node){.kind = JSON_ARRAY}) || !array_reserve(&tree->text, 1)) {
    json_tree_free(tree);
    return nullptr;
  }
  tree->sheet = to;
  tree->is_lines = is_lines;
  tree->top = tree->frames;
  tree->top->is_list = true;
  return tree;
}

void json_tree_free(json_tree *tree) {
  if (!tree)
    return;
  free(tree->nodes.items);
  free(tree->text.items);
  free(tree->path.items);
  free(tree->fields.items);
  free(tree);
}

static bytes key_of(const json_tree *tree, const node *value) {
  return (bytes){tree->text.items + value->key, value->value - value->key};
}

static bytes value_of(const json_tree *tree, const node *value) {
  return (bytes){tree->text.items + value->value, value->value_size};
}

/* An object's member with that key, or NULL. */
static const node *member(const json_tree *tree, const node *object, const char *key) {
  for (const node *each = object + 1; each < object + object->size; each += each->size)
    if (text_is(key_of(tree, each), key))
      return each;
  return nullptr;
}

/* Forgets the nodes from `first` on. */
static void drop_from(json_tree *tree, size_t first) {
  if (first < tree->nodes.count)
    tree->key = tree->text.count = tree->nodes.items[first].key;
  tree->nodes.count = first;
}

/* ---- From held values to rows ---- */

static bool put_fields(json_tree *tree, sheet_table *owner, const node *value) {
  const bool is_unknown_password =
      value->role == ROLE_PASSWORD && value->size > 1 && !(value->contents & HAS_PASSWORD);
  if (value->kind == JSON_SCALAR || (is_unknown_password && tree->path.count > 0)) {
    /* Keys that are data themselves would use up the columns. */
    if (tree->sheet->columns.count > SHEET_MAX_COLUMNS / 10 && value->role == ROLE_NONE && !value->contents)
      return true;
    column *field = sheet_find_column(tree->sheet, owner, byte_array_view(&tree->path), 0);
    return field &&
           sheet_put(tree->sheet, field, is_unknown_password ? bytes_of("{...}") : value_of(tree, value));
  }
  const size_t size = tree->path.count;
  for (const node *each = value + 1; each < value + value->size; each += each->size) {
    const bytes key = key_of(tree, each);
    if (size > LONGEST_PATH) /* its last keys say the most */
      tree->path.count = LONGEST_PATH;
    if ((size > 0 && key.size > 0 && !array_push(&tree->path, '.')) || !byte_array_append(&tree->path, key))
      return fail_memory(tree->sheet->job->error);
    if (!put_fields(tree, owner, each))
      return false;
    tree->path.count = size;
  }
  return true;
}

/* A row that is an array; the first may name the columns. */
static bool add_positional_row(json_tree *tree, sheet_table *owner, const node *row) {
  size_t known = 0;
  tree->fields.count = 0;
  for (const node *each = row + 1; each < row + row->size; each += each->size) {
    known += owner->declared.count == 0 && role_is_certain(role_of(value_of(tree, each)));
    if (!sheet_push_field(tree->sheet->job, &tree->fields, row->line, value_of(tree, each)))
      return false;
  }
  if (known < 2 || row->contents & HAS_PASSWORD)
    return sheet_add_row(tree->sheet, (sheet_row){.table = owner, .line = row->line}, &owner->declared,
                         &tree->fields);
  for (size_t i = 0; i < tree->fields.count; i++)
    if (!sheet_declare(tree->sheet, owner, &owner->declared, tree->fields.items[i]))
      return false;
  return true;
}

static bool is_flat_array(const node *value) {
  for (const node *each = value + 1; each < value + value->size; each++)
    if (each->kind != JSON_SCALAR)
      return false;
  return value->kind == JSON_ARRAY;
}

/* Rows belong together by their list's key; Django's dumps list all models together. */
static sheet_table *table_for(json_tree *tree, const node *list, const node *row) {
  const node *model = member(tree, row, "model");
  if (model && member(tree, row, "fields"))
    return sheet_find_table(tree->sheet, value_of(tree, model));
  return sheet_find_table(tree->sheet, row->contents & HAS_ROWS ? bytes_of("(around)") : key_of(tree, list));
}

static bool add_row(json_tree *tree, const node *list, const node *row) {
  if (row->kind != JSON_SCALAR && row->size == 1)
    return true;
  sheet_table *owner = table_for(tree, list, row);
  if (!owner)
    return false;
  owner->needs_hashes |= (row->contents & HAS_ROWS) != 0;
  if (list->kind == JSON_ARRAY && is_flat_array(row))
    return add_positional_row(tree, owner, row);

  owner->is_sparse = true;
  if (!sheet_start_row(tree->sheet, (sheet_row){.table = owner, .line = row->line}))
    return false;
  if (list->kind == JSON_OBJECT) {
    column *name = sheet_find_column(tree->sheet, owner, bytes_of("(key)"), 0);
    if (!name || !sheet_put(tree->sheet, name, key_of(tree, row)))
      return false;
    name->role = ROLE_NAME;
  }
  tree->path.count = 0;
  const bytes own_name =
      list->kind == JSON_ARRAY && list->value > list->key ? key_of(tree, list) : bytes_of("(value)");
  if (row->kind != JSON_OBJECT && !byte_array_append(&tree->path, own_name))
    return fail_memory(tree->sheet->job->error);
  return put_fields(tree, owner, row);
}

/* Makes rows of all that the innermost container holds. */
static bool take_out_rows(json_tree *tree) {
  node *list = &tree->nodes.items[tree->top->node];
  for (const node *row = list + 1; row < tree->nodes.items + tree->nodes.count; row += row->size)
    if (!add_row(tree, list, row))
      return false;
  list->contents = list->contents & (HAS_PASSWORD | HAS_ROWS) ? HAS_ROWS : 0;
  tree->top->is_list = true;
  drop_from(tree, tree->top->node + 1);
  return true;
}

/* ---- Telling lists from parts of an account ---- */

static bool has_hash(const json_tree *tree, const node *value) {
  for (const node *part = value; part < value + value->size; part++)
    if (scheme_likeness(value_of(tree, part)) == LIKE_HASH)
      return true;
  return false;
}

/* Where a name such as `backup` may read like a token's key. Beside an id or the like, it is one. */
static bool maps_names_to_hashes(const json_tree *tree) {
  const node *end = tree->nodes.items + tree->nodes.count;
  size_t hashes = 0;
  for (const node *child = &tree->nodes.items[tree->top->node + 1]; child < end; child += child->size) {
    if (has_hash(tree, child))
      hashes++;
    else if (child->role != ROLE_NONE)
      return false;
  }
  return hashes > 1;
}

/* Whether the innermost container, which has just ended, is a list. */
static bool has_become_list(const json_tree *tree) {
  const frame *open = tree->top;
  const node *container = &tree->nodes.items[open->node];
  if (container->kind == JSON_OBJECT) {
    const bool is_whole_document = open == tree->frames + 1 && !tree->is_lines && open->children == 1 &&
                                   !(container->contents & HAS_LOGIN);
    return !open->is_account && open->with_passwords > 0 &&
           (open->with_passwords > 1 || is_whole_document || names_account_list(key_of(tree, container)) ||
            (!open[-1].is_account && maps_names_to_hashes(tree)));
  }
  if (container->role == ROLE_EMAIL)
    return false;
  if (container->contents & HAS_LOGIN)
    return true;
  const bool has_arrays = open->children > 0 && container[1].kind == JSON_ARRAY;
  return !open[-1].is_account &&
         (open->with_passwords > 1 ||
          (open->with_passwords == 1 && (container->contents & HAS_NAME || has_arrays)));
}

static bool is_other_credential(const json_tree *tree, const node *value) {
  const node *type = value->kind == JSON_OBJECT ? member(tree, value, "type") : nullptr;
  return type && member(tree, value, "secretData") && names_other_credential(value_of(tree, type));
}

/* A scalar, or one in a wrapper whose key json_tree_key has dropped. */
static bool is_single_value(const node *value) {
  return value->kind == JSON_SCALAR ||
         (value->kind == JSON_OBJECT && value->size == 2 && value[1].value == value[1].key);
}

/* Hands the last whole value to its container. */
static bool adopt(json_tree *tree, size_t index) {
  frame *parent = tree->top;
  node *container = &tree->nodes.items[parent->node];
  const node *child = &tree->nodes.items[index];
  if (is_other_credential(tree, child)) {
    drop_from(tree, index);
    return true;
  }
  container->contents |= child->contents;
  parent->children++;
  /* Under a key such as `password` it is a field; under any other, the key may be an account's name. */
  parent->with_passwords += child->contents & HAS_PASSWORD && !role_is_secret(child->role);
  parent->is_account |= is_single_value(child) && child->contents & HAS_LOGIN;
  const bool is_long = tree->nodes.count - parent->node > LONGEST_PART && !parent->is_account;
  return !(parent->is_list || is_long) || take_out_rows(tree);
}

static column_role role_of_key(json_tree *tree, bytes key) {
  const uint64_t code = lookup_code(key, 0);
  const size_t slot = code % ROLE_CACHE_SIZE;
  if (tree->roles[slot].code != code) {
    const reading *job = tree->sheet->job;
    column_role role = role_of(key);
    if (option_means(job->hash_field, key))
      role = ROLE_PASSWORD;
    else if (option_means(job->account_field, key))
      role = ROLE_LOGIN;
    tree->roles[slot].code = code;
    tree->roles[slot].role = role;
  }
  return tree->roles[slot].role;
}

/* What has no key is its container's value. */
static column_role inherited_role(const json_tree *tree) {
  const node *container = &tree->nodes.items[tree->top->node];
  return container->kind == JSON_OBJECT ? container->role : ROLE_NONE;
}

static bool is_password(const json_tree *tree, column_role role, bytes value) {
  if (role == ROLE_PASSWORD)
    return true;
  if (role == ROLE_HASH || role == ROLE_SECRET)
    return scheme_likeness(value) != LIKE_NOTHING;
  /* Asking takes time, and tells nothing new of an object that is plainly an account. */
  const unsigned contents = tree->nodes.items[tree->top->node].contents;
  return !(tree->top->is_account && (role != ROLE_NONE || contents & HAS_PASSWORD)) &&
         value.size >= SHORTEST_CANDIDATE && scheme_likeness(value) == LIKE_HASH;
}

static unsigned contents_of(const json_tree *tree, column_role role, bytes value) {
  if (role == ROLE_OTHER_SECRET || role == ROLE_SALT || role == ROLE_ID)
    return 0;
  if (is_password(tree, role, value))
    return tree->top->is_ignored ? 0 : HAS_PASSWORD;
  if (role == ROLE_NAME)
    return HAS_NAME;
  return role == ROLE_LOGIN || role == ROLE_USER || role == ROLE_EMAIL ? HAS_LOGIN : 0;
}

/* ---- Events ---- */

static bool add_node(json_tree *tree, json_kind kind, bytes value, uint64_t line) {
  const reading *job = tree->sheet->job;
  if (tree->nodes.count == JSON_MAX_HELD)
    return fail(job->error, "%s: the record at line %" PRIu64 " has more than %d values, which is the limit",
                job->name, line, JSON_MAX_HELD);
  value = bytes_first(value, SHEET_LONGEST_VALUE + 1);
  node added = {tree->key, tree->text.count, value.size, .size = 1, .line = line, .kind = kind};
  const bytes key = key_of(tree, &added);
  added.role = key.size > 0 || tree->top->is_list ? role_of_key(tree, key) : inherited_role(tree);
  if (kind == JSON_SCALAR)
    added.contents = contents_of(tree, added.role, value);
  if (!byte_array_append(&tree->text, value) || !array_push(&tree->nodes, added))
    return fail_memory(job->error);
  tree->key = tree->text.count;
  return true;
}

bool json_tree_key(json_tree *tree, bytes key) {
  /* MongoDB, DynamoDB and Firestore wrap values, as in {"$binary": {"base64": ...}} or {"S": ...}. */
  static const bytes wrappers[] = {BYTES_LITERAL("$oid"), BYTES_LITERAL("$binary"), BYTES_LITERAL("base64"),
                                   BYTES_LITERAL("S"), BYTES_LITERAL("stringValue")};
  for (size_t i = 0; i < COUNT_OF(wrappers); i++)
    if (bytes_equal(key, wrappers[i]))
      key.size = 0;
  tree->text.count = tree->key;
  return byte_array_append(&tree->text, bytes_first(key, LONGEST_KEY)) ||
         fail_memory(tree->sheet->job->error);
}

bool json_tree_scalar(json_tree *tree, bytes value, uint64_t line) {
  return add_node(tree, JSON_SCALAR, value, line) && adopt(tree, tree->nodes.count - 1);
}

bool json_tree_open(json_tree *tree, json_kind kind, uint64_t line) {
  const reading *job = tree->sheet->job;
  if (tree->top == tree->frames + JSON_MAX_DEPTH)
    return fail(job->error, "%s: line %" PRIu64 " is nested more than %d deep, which is the limit", job->name,
                line, JSON_MAX_DEPTH);
  if (!add_node(tree, kind, bytes_of(""), line))
    return false;
  const size_t index = tree->nodes.count - 1;
  const frame opened = {.node = index,
                        .is_list = kind == JSON_ARRAY && tree->top == tree->frames && !tree->is_lines,
                        .is_ignored =
                            !tree->top->is_list &&
                            (tree->top->is_ignored || tree->nodes.items[index].role == ROLE_OTHER_SECRET)};
  *++tree->top = opened;
  return true;
}

bool json_tree_close(json_tree *tree) {
  if (!tree->top->is_list && has_become_list(tree) && !take_out_rows(tree))
    return false;
  const size_t index = tree->top->node;
  tree->top--;
  tree->nodes.items[index].size = tree->nodes.count - index;
  return adopt(tree, index);
}

bool json_tree_is_open(const json_tree *tree) {
  return tree->top != tree->frames;
}

void json_tree_abandon(json_tree *tree) {
  tree->top = tree->frames;
  drop_from(tree, 1);
}

/* Cuts JSON into rows as it streams by.
 *
 * The elements of a list of accounts are rows, and so are the members of a map from names to
 * passwords. Whatever else a row contains becomes its fields, named by their paths. Only the values
 * that are not yet known to belong to a row are held. */
#pragma once

#include "reader/sheet.h"

#define JSON_MAX_DEPTH 128
#define JSON_MAX_HELD 1000000 /* values */

typedef enum { JSON_SCALAR, JSON_OBJECT, JSON_ARRAY } json_kind;

typedef struct json_tree json_tree;

/* NULL if memory ran out. With `is_lines`, each top-level value is a row, even if it is an array. */
json_tree *json_tree_new(sheet *to, bool is_lines);
void json_tree_free(json_tree *tree);

/* Each returns false with the job's error set. */
bool json_tree_key(json_tree *tree, bytes key);
bool json_tree_scalar(json_tree *tree, bytes value, uint64_t line);
bool json_tree_open(json_tree *tree, json_kind kind, uint64_t line);
bool json_tree_close(json_tree *tree);

/* True inside a top-level value. */
bool json_tree_is_open(const json_tree *tree);

/* Forgets an unfinished top-level value. */
void json_tree_abandon(json_tree *tree);

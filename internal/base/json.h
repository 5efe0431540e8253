/* Writing JSON strings, which are valid UTF-8 whatever the bytes, and reading yajl's trees. */
#ifndef SM_BASE_JSON_H
#define SM_BASE_JSON_H

#include <yajl/yajl_tree.h>

#include "base/buf.h"

/* A quoted string; an absent slice gives null. */
void sm_json_add_string(sm_buf *buf, sm_str text);

/* An array of strings. */
void sm_json_add_strings(sm_buf *buf, const sm_str *items, size_t count);

/* Fails, naming `path` and the line, unless `text` is JSON that is not nested too deeply. */
sm_status sm_json_check(sm_str text, const char *path, sm_error *error);

/* The same, and builds the tree, which is NULL on failure. Free it with yajl_tree_free. */
sm_status sm_json_parse(const char *text, const char *path, yajl_val *out, sm_error *error);

/* The value at a path such as "request.url", or NULL. `value` may be NULL. */
yajl_val sm_json_get(yajl_val value, const char *path, yajl_type type);

/* A string, which is followed by a NUL, or an absent slice. */
sm_str sm_json_text(yajl_val value, const char *path);

#endif

/* Writing JSON strings. Whatever the bytes, the result is valid UTF-8 JSON. */
#ifndef SM_BASE_JSON_H
#define SM_BASE_JSON_H

#include "base/buf.h"

/* A quoted string; an absent slice gives null. */
void sm_json_add_string(sm_buf *buf, sm_str text);

/* An array of strings. */
void sm_json_add_strings(sm_buf *buf, const sm_str *items, size_t count);

#endif

/*
 * The file for a saved page, from its URL alone. No two URLs get names that any common file system
 * takes for the same.
 *
 * A plain URL (short, in lower case, with no query or escapes) keeps its path, and can be read back
 * from the name. Any other gets a likeness of its path, and its id. Only files end in ".html", and
 * '~' occurs only where it was added.
 */
#ifndef SM_SAVE_NAME_H
#define SM_SAVE_NAME_H

#include "parse/url/url.h"

/* Appends a relative path. None of its names begins with a dot. */
void sm_save_name(sm_buf *out, const sm_url *url, const sm_id *id);

#endif

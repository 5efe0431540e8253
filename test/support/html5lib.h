/* Reading the HTML data in SHARED. A file that cannot be read fails the test. */
#ifndef SM_TEST_HTML5LIB_H
#define SM_TEST_HTML5LIB_H

#include <glob.h>
#include <yajl/yajl_tree.h>

#include "base/buf.h"

/* yajl's strings end at a NUL, so html5lib_json puts this private character for each. */
#define HTML5LIB_NUL "\uF7FE"

/* At least one file, by a pattern within the HTML folder. */
glob_t html5lib_files(const char *pattern);

/* Replaces what `out` holds. */
void html5lib_read(const char *path, sm_buf *out);

yajl_val html5lib_json(const char *path);

/* NULL if the object has no such key. */
yajl_val html5lib_member(yajl_val object, const char *key);

/* Moves `rest` past the next `opener`, and returns what precedes `closer`; absent at the end. */
sm_str html5lib_section(sm_str *rest, const char *opener, const char *closer);

#endif

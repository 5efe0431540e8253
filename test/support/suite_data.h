/* The files of the public suites, under $SHARED/data. One that cannot be read fails the test. */
#ifndef SM_TEST_SUITE_DATA_H
#define SM_TEST_SUITE_DATA_H

#include <glob.h>
#include <yajl/yajl_tree.h>

#include "base/buf.h"

/* yajl's strings end at a NUL, so suite_data_json puts this private character for each. */
#define SUITE_DATA_NUL "\uF7FE"

/* The paths of at least one file. */
glob_t suite_data_files(const char *pattern);

/* Replaces what `out` holds. */
void suite_data_read(const char *path, sm_buf *out);

yajl_val suite_data_json(const char *path);

/* Reads FOLDER/NAME. The caller frees the buffer. */
sm_buf suite_data_load(const char *folder, sm_str name);

/* NULL if the object has no such key. */
yajl_val suite_data_member(yajl_val object, const char *key);

/* Moves `rest` past the next `opener`, and returns what precedes `closer`; absent at the end. */
sm_str suite_data_section(sm_str *rest, const char *opener, const char *closer);

#endif

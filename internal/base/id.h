/* Page identities. */
#ifndef SM_BASE_ID_H
#define SM_BASE_ID_H

#include "base/buf.h"

/* A reused digest context: one per thread. */
typedef struct sm_md5 sm_md5;

sm_status sm_md5_new(sm_md5 **out, sm_error *error);
void sm_md5_free(sm_md5 *md5);

/* False when memory ran out. */
bool sm_md5_id(sm_md5 *md5, sm_str bytes, sm_id *out);

/* 32 lower-case digits. */
void sm_id_add_hex(sm_buf *buf, const sm_id *id);
bool sm_id_from_hex(sm_str hex, sm_id *out);

#endif

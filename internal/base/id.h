/* Page identities. */
#ifndef SM_BASE_ID_H
#define SM_BASE_ID_H

#include "base/buf.h"

/* The MD5 of `bytes`. */
sm_id sm_id_of(sm_str bytes);

/* 32 lower-case digits. */
void sm_id_add_hex(sm_buf *buf, const sm_id *id);
bool sm_id_from_hex(sm_str hex, sm_id *out);

#endif

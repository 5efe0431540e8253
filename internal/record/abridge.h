/*
 * Reading costs by the token, and a third of all tokens only say that a link has the default `rel`
 * and `follow`. So the parser gets each line without those two members. Their quotes are not
 * escaped, so in valid JSON this text is never part of a string.
 */
#ifndef SM_RECORD_ABRIDGE_H
#define SM_RECORD_ABRIDGE_H

#include "base/arena.h"
#include "base/buf.h"

/* Where the last line was shortened. A zeroed one is ready for use. */
typedef struct sm_gaps {
    sm_buf places; /* size_t, in the copy */
    size_t passed;
} sm_gaps;

/* Copies `line` to `arena`. Absent when memory ran out. */
sm_str sm_abridge(sm_str line, sm_arena *arena, sm_gaps *gaps);

/* What the first `len` bytes of the copy measure in the line. `len` may only grow. */
size_t sm_gaps_restore(sm_gaps *gaps, size_t len);

#endif

/*
 * Reading costs by the token, and half of all tokens only say that a link is internal, has no `rel`
 * and is to be followed. So the parser gets each line without those members, where they stand just
 * as the encoder puts them. Their quotes are not escaped, so in valid JSON they are in no string.
 */
#ifndef SM_RECORD_ABRIDGE_H
#define SM_RECORD_ABRIDGE_H

#include "base/arena.h"
#include "base/buf.h"

/* Where the last line was shortened. A zeroed one is ready for use. */
typedef struct sm_gaps {
    sm_buf items; /* one for each shortened link */
    size_t passed;
} sm_gaps;

/* Copies `line` to `arena`, less those links' text too unless `keep_text`. Absent when memory ran
 * out. */
sm_str sm_abridge(sm_str line, bool keep_text, sm_arena *arena, sm_gaps *gaps);

/* These ask about the first `len` bytes of the copy, and `len` may only grow. */
size_t sm_gaps_original_len(sm_gaps *gaps, size_t len);
bool sm_gaps_end_with_link(sm_gaps *gaps, size_t len);

#endif

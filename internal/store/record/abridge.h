/*
 * Parsing costs by the token, and most tokens of a record belong to its links. So a line goes to
 * the parser in pieces, each ending with a link, of which two kinds need less work: one that was
 * parsed before (see memo.h), and one whose members only say what is usual.
 *
 * This goes by the encoder's spelling, and any other is simply parsed whole. The quotes looked for
 * are not escaped, so in valid JSON they are in no string.
 */
#ifndef SM_RECORD_ABRIDGE_H
#define SM_RECORD_ABRIDGE_H

#include "base/str.h"

/* Removes from `rest` everything up to the end of its first link. Absent if there is none. */
sm_str sm_cut_through_link(sm_str *rest);

/* What matters of a piece whose link is internal, has no `rel` and is to be followed. */
typedef struct sm_abridged {
    sm_str head; /* all before the link's `type` */
    sm_str text; /* that member, with its comma */
    sm_str brace;
} sm_abridged;

/* False for any other piece. */
bool sm_abridge(sm_str piece, sm_abridged *out);

#endif

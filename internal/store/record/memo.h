/*
 * What the parser made of recent links. Most links of a page stood, byte for byte, on an earlier
 * one, and the same bytes give the same link. It may forget, which costs time; it errs only if two
 * links of one length agree in all 64 bits of their hashes.
 */
#ifndef SM_RECORD_MEMO_H
#define SM_RECORD_MEMO_H

#include "sitemapper/page.h"

typedef struct sm_memo sm_memo;

/* NULL when memory ran out. Release it with free. */
sm_memo *sm_memo_new(void);

/* False if these bytes are not known. The link's strings point into `json`. */
bool sm_memo_recall(const sm_memo *memo, sm_str json, sm_link *out);

/* Does nothing if `json` is long, or if a string of the link is not a part of it. */
void sm_memo_add(sm_memo *memo, sm_str json, const sm_link *link);

#endif

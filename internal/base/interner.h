/*
 * Numbers distinct strings from 0, in the order met. A zeroed interner is ready for use.
 *
 * With millions of strings a lookup is two cache misses and little else, which is why this is no
 * uthash table, and why sm_interner_add_all takes a batch: its misses overlap.
 */
#ifndef SM_BASE_INTERNER_H
#define SM_BASE_INTERNER_H

#include "base/buf.h"

#define SM_NOT_INTERNED UINT32_MAX

typedef struct sm_interner {
    sm_buf slots;   /* the hash table; only adding and finding need it */
    sm_buf entries; /* each string behind its number and length */
    sm_buf places;  /* uint32_t by number: where its entry lies */
    uint32_t count;
    bool failed; /* memory ran out, and SM_NOT_INTERNED was given for a string */
} sm_interner;

void sm_interner_deinit(sm_interner *interner);

/* After its three buffers have been replaced by those of another. */
void sm_interner_recount(sm_interner *interner);

/* An absent string gives SM_NOT_INTERNED. No string may point into the interner itself. */
uint32_t sm_interner_add(sm_interner *interner, sm_str text);
void sm_interner_add_all(sm_interner *interner, const sm_str *texts, size_t count, uint32_t *ids);

uint32_t sm_interner_find(const sm_interner *interner, sm_str text);

/* Valid until the next addition. Absent for SM_NOT_INTERNED. */
sm_str sm_interner_text(const sm_interner *interner, uint32_t id);

#endif

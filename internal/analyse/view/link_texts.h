/* The text and region of the links of pages that have a dot of their own. */
#ifndef SM_VIEW_LINK_TEXTS_H
#define SM_VIEW_LINK_TEXTS_H

#include "analyse/view/dots.h"

typedef struct sm_link_texts {
    sm_interner texts; /* "REGION TEXT"; the first has neither */
    sm_buf numbers;    /* uint32_t in `texts`, for each edge of each page */
    size_t *ends;      /* by dot: where its numbers end; 0 if it has none */
} sm_link_texts;

/* Reads those pages again. Deinitialise `texts` also after a failure. */
sm_status sm_link_texts_init(sm_link_texts *texts, const sm_facts *facts, const sm_dots *dots,
                             sm_error *error);
void sm_link_texts_deinit(sm_link_texts *texts);

/* The number in `texts` for one of the `count` edges of a dot's page. */
uint32_t sm_link_text(const sm_link_texts *texts, uint32_t dot, uint32_t edge, uint32_t count);

#endif

/* What the text and the JSON of a diff both need to know. */
#ifndef SM_DIFF_FIELDS_H
#define SM_DIFF_FIELDS_H

#include "sitemapper/diff.h"

/* The two crawls, which an output must not replace. */
sm_list sm_diff_crawls(const sm_diff *diff);

/* The text that a change of redirect, title or canonical is about. */
static inline sm_str sm_changed_text(sm_change_kind kind, const sm_page_state *state)
{
    if (kind == SM_CHANGE_REDIRECT)
        return state->redirect;
    return kind == SM_CHANGE_TITLE ? state->title : state->canonical;
}

/* The side whose status goes with an added, removed or broken URL. */
static inline sm_diff_side sm_change_side(sm_change_kind kind)
{
    return kind == SM_CHANGE_REMOVED ? SM_DIFF_OLD : SM_DIFF_NEW;
}

#endif

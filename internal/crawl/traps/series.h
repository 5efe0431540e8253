/*
 * Numbers, codes and file names may be content, or be made up for any URL, and the pages alone do
 * not show which. So when a series of pages has long had no new words, URLs far beyond it are
 * requested. If the first leads no further, the series has an end. If all lead on, and the last has
 * something new as well, the site generates such things.
 */
#ifndef SM_TRAPS_SERIES_H
#define SM_TRAPS_SERIES_H

#include "crawl/traps/repeats.h"

/*
 * Counts a page with no new words that its own family led to. Returns a made-up URL to request, in
 * `arena`, or an absent slice. With no arena, that is left to a later call.
 */
sm_str sm_series_note_wordless(sm_families *families, sm_family_node *family, const sm_page *page,
                               sm_arena *arena);

static inline void sm_series_note_yield(sm_series *series)
{
    series->yield++;
    series->wordless = 0;
}

/* Takes the reply for a made-up URL, and may set `next`. Returns the verdict `is_generated`. */
bool sm_series_note_test(sm_families *families, sm_seen *seen, const sm_page *page,
                         sm_text_source text, sm_arena *arena, sm_str *next);

#endif

/*
 * Which elements of a sitemap, index, RSS or Atom document hold entries. Namespace names are so
 * often wrong or missing that they are ignored: an extension is told by its prefix and its depth.
 */
#ifndef SM_SITEMAP_ELEMENTS_H
#define SM_SITEMAP_ELEMENTS_H

#include "parse/sitemap/entries.h"

/* Ready for use once `entries` is set and the rest is zero. */
typedef struct sm_elements {
    sm_entries *entries;
    const struct sm_dialect *dialect; /* NULL before the root */
    sm_buf root_prefix;
    size_t depth;

    size_t entry_depth; /* 0 outside an entry */
    bool entry_is_sitemap;
    bool entry_has_location;
    sm_location location;
    sm_location fallback; /* used if the entry ends without a location */
    sm_location lastmod;
    sm_location *collecting; /* where text at `collecting_depth` goes, or NULL */
    size_t collecting_depth;
} sm_elements;

void sm_elements_deinit(sm_elements *elements);

/* `attributes` are names and values in turn, and then NULL. */
sm_status sm_elements_start(sm_elements *elements, sm_str name, const char **attributes,
                            sm_error *error);
void sm_elements_text(sm_elements *elements, sm_str text);
sm_status sm_elements_end(sm_elements *elements, sm_error *error);

sm_status sm_sitemap_fail_as_html(sm_error *error);

#endif

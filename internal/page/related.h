/*
 * The pages that a search engine finds through a page without a link: its canonical, its
 * translations, and the next and previous of a series. They come from the record alone, so a
 * resumed crawl finds the same.
 */
#ifndef SM_PAGE_RELATED_H
#define SM_PAGE_RELATED_H

#include "scope/scope.h"

/* `index` starts at 0. Gives the next that the crawl should follow, or false after the last. */
bool sm_page_next_related(const sm_page *page, const sm_config *config, sm_scope_view *scope,
                          size_t *index, sm_link *link);

#endif

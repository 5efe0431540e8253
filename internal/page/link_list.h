/* The `links` and `more_links` of one page. A zeroed one is ready for sm_link_list_reset. */
#ifndef SM_PAGE_LINK_LIST_H
#define SM_PAGE_LINK_LIST_H

#include "page/url_set.h"
#include "sitemapper/page.h"

typedef struct sm_link_list {
    sm_url_set urls;
    sm_buf links;        /* of sm_link, in the order of `urls` */
    sm_buf more;         /* of sm_link */
    sm_buf more_numbers; /* of size_t: the place of each in `links` */
    sm_url_set more_texts;
} sm_link_list;

void sm_link_list_deinit(sm_link_list *list);
void sm_link_list_reset(sm_link_list *list, size_t expected);

/*
 * The entry for `url`, or NULL if memory ran out. A new one has no `text` yet, and the caller sets
 * its `type`. It is valid until the next call.
 */
sm_link *sm_link_list_find(sm_link_list *list, sm_str url);

/*
 * Adds an occurrence, by its text, rel, region and follow, to the entry `link`. The entry keeps one
 * without nofollow if it can, then one with text, then the least rel in byte order, then the first.
 */
void sm_link_list_add(sm_link_list *list, sm_link *link, const sm_link *occurrence);

/* False if memory ran out. */
bool sm_link_list_finish(sm_link_list *list, sm_page *page);

bool sm_rel_is_nofollow(sm_str rel);

#endif

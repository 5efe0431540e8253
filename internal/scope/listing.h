/* What servers' directory listings have in common. */
#ifndef SM_SCOPE_LISTING_H
#define SM_SCOPE_LISTING_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

bool sm_is_listing(const sm_page *page);

/* Whether `page` is a listing, and `link` a file or folder directly in it. */
bool sm_listing_has_entry(const sm_page *page, const sm_url *link);

/* Of the names that a folder's page links to in that folder, in any order; 0 if there are none. */
uint64_t sm_listing_hash_names(const sm_page *page);

/* Some servers list "/pub/" at "/pub", with no redirect. */
bool sm_is_listing_without_slash(const sm_page *page);

/* Whether `link` leads to the page at `from` again, in another order or layout. */
bool sm_is_sort_link(const sm_url *link, sm_str from);

#endif

/* What servers' directory listings have in common. */
#ifndef SM_SEARCH_LISTING_H
#define SM_SEARCH_LISTING_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

/* Whether the page is a directory listing, or that of a bucket. */
bool sm_is_listing(const sm_page *page);

/* Whether the links to what lies below the page have its names as their texts, as in a listing. */
bool sm_page_spells_out_entries(const sm_page *page);

/* Whether `link` is a file or folder that the listing `page` holds. */
bool sm_listing_has_entry(const sm_page *page, const sm_url *link);

/* The URL of the folder that a page lists, or else stands in, without its final slash. */
sm_str sm_listing_folder(const sm_page *page, const sm_url *url);

/* Whether `link` leads to the page at `from` again, in another order or layout. */
bool sm_is_sort_link(const sm_url *link, sm_str from);

/* What follows `folder` and a slash in `url`; absent if that is not below it. */
static inline sm_str sm_name_below(sm_str folder, sm_str url)
{
    folder = sm_without_final_slash(folder);
    bool is_below =
        url.len > folder.len + 1 && url.ptr[folder.len] == '/' && sm_str_starts_with(url, folder);
    return is_below ? sm_str_drop(url, folder.len + 1) : SM_ABSENT;
}

#endif

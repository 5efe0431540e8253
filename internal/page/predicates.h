/* Tests on a page and its links that several parts share. */
#ifndef SM_PAGE_PREDICATES_H
#define SM_PAGE_PREDICATES_H

#include "base/str.h"
#include "parse/html/media_type.h"
#include "sitemapper/page.h"

static inline bool sm_link_is_internal(const sm_link *link)
{
    return link->type == SM_LINK_INTERNAL || link->type == SM_LINK_INTERNAL_FILE;
}

static inline bool sm_link_is_http(const sm_link *link)
{
    return sm_link_is_internal(link) || link->type == SM_LINK_EXTERNAL ||
           link->type == SM_LINK_EXTERNAL_FILE;
}

/* A link whose region is unknown is not taken for navigation. */
static inline bool sm_link_is_in_content(const sm_link *link)
{
    return link->region == SM_REGION_CONTENT || link->region == SM_REGION_UNKNOWN;
}

static inline bool sm_page_works(const sm_page *page)
{
    return page->status / 100 == 2 && !page->error_kind.ptr;
}

/* A body with no type was read as HTML only if it looked so, which shows in what was found. */
static inline bool sm_page_is_html(const sm_page *page)
{
    if (!page->content_type.len)
        return page->title.ptr || page->link_count || page->asset_count;
    return sm_type_is_html(page->content_type);
}

/* A page whose script redirects has status 200. */
static inline bool sm_page_is_readable(const sm_page *page)
{
    return sm_page_works(page) && sm_page_is_html(page) && !page->redirect.ptr;
}

/* Whether it was carried over on a claim that proved false. `seed_kinds` are its crawl's. */
static inline bool sm_page_is_in_doubt(const sm_page *page, unsigned seed_kinds)
{
    return (page->unchanged && (seed_kinds & 1U << SM_SEED_FALSE_304)) ||
           (page->checked_at && (seed_kinds & 1U << SM_SEED_FALSE_LASTMOD));
}

#define SM_WARNING_UNRENDERED "unrendered"

/* Whether it needs a browser, and was not seen in one. */
static inline bool sm_page_is_unrendered(const sm_page *page)
{
    for (size_t i = 0; i < page->warning_count; i++) {
        if (sm_str_equal(page->warnings[i].kind, SM_STR(SM_WARNING_UNRENDERED)))
            return true;
    }
    return false;
}

#endif

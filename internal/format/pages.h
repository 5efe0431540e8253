/* The verdicts on a page that several formats share. */
#ifndef SM_FORMAT_PAGES_H
#define SM_FORMAT_PAGES_H

#include "base/str.h"
#include "sitemapper/page.h"

static inline bool sm_page_works(const sm_page *page)
{
    return page->status / 100 == 2 && !page->error_kind.ptr;
}

/* HTML that works. A body with no type gets the benefit of the doubt. */
static inline bool sm_page_is_readable(const sm_page *page)
{
    return sm_page_works(page) &&
           (!page->content_type.len || sm_str_equal(page->content_type, SM_STR("text/html")) ||
            sm_str_equal(page->content_type, SM_STR("application/xhtml+xml")));
}

#endif

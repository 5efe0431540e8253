#include "crawl/kinds/refresh.h"

#include "page/verdicts.h"

/* The job's own site is not internal yet if a redirect led there. */
static bool stays_on_site(const sm_job *job, const sm_link *link)
{
    sm_url url;
    return sm_link_is_internal(link) || (sm_url_split(link->url, &url) &&
                                         sm_str_equal(sm_url_site(&url), sm_url_site(&job->url)));
}

sm_str sm_refresh_leaves_site(const sm_job *job, const sm_page *page)
{
    if (job->entry->kind == SM_ENTRY_MOUNTED || !sm_page_works(page) || !page->link_count)
        return SM_ABSENT;
    for (size_t i = 0; i < page->link_count; i++) {
        if (!sm_str_equal(page->links[i].url, page->url) && stays_on_site(job, &page->links[i]))
            return SM_ABSENT;
    }
    sm_str target = page->refresh.ptr || job->is_carried
                        ? page->refresh
                        : sm_page_refresh_target(job->worker->reader);
    return sm_str_equal(target, page->url) ? SM_ABSENT : target;
}

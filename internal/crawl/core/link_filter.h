/* Chooses among the links of a crawl that looks for files. All hooks suit any thread. */
#ifndef SM_CORE_LINK_FILTER_H
#define SM_CORE_LINK_FILTER_H

#include "crawl/frontier/frontier.h"
#include "sitemapper/crawl.h"

typedef struct sm_link_filter {
    void *self;
    /* The page that a start URL led to, before its links are admitted; also on resuming. */
    sm_status (*land)(void *self, const sm_page *page, sm_error *error);
    /* May change the entry's `kind` and `skip`. `from` is NULL unless a link names it. */
    void (*steer)(void *self, const sm_page *from, sm_entry *entry);
    /* An SM_ENTRY_LISTED that the filters and robots.txt allow. */
    sm_status (*take)(void *self, sm_str url, sm_error *error);
} sm_link_filter;

/* Before the run. */
void sm_crawl_set_link_filter(sm_crawl *crawl, sm_link_filter link_filter);

#endif

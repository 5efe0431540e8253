/* A say in where a crawl goes, for one that looks for files. All hooks suit any thread. */
#ifndef SM_ENGINE_GUIDE_H
#define SM_ENGINE_GUIDE_H

#include "sitemapper/crawl.h"

typedef struct sm_guide {
    void *self;
    /* The page that a start URL led to, before its links are admitted; also on resuming. */
    sm_status (*land)(void *self, const sm_page *page, sm_error *error);
    /* May change the entry's `kind` and `skip`. `from` is NULL unless a link names it. */
    void (*steer)(void *self, const sm_page *from, sm_entry *entry);
    /* An SM_ENTRY_LISTED that the filters and robots.txt allow. */
    sm_status (*take)(void *self, sm_str url, sm_error *error);
} sm_guide;

/* Before the run. */
void sm_crawl_set_guide(sm_crawl *crawl, sm_guide guide);

#endif

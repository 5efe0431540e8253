/* Chooses among the links of a crawl that looks for files. Any thread may call its hooks. */
#ifndef SM_CORE_LINK_FILTER_H
#define SM_CORE_LINK_FILTER_H

#include "crawl/frontier/frontier.h"
#include "net/fetch/response.h"
#include "sitemapper/crawl.h"

/* A URL that the crawl has finished with. */
typedef struct sm_link_source {
    const sm_page *page;         /* only its `url`, if that was skipped */
    const sm_response *response; /* NULL if skipped, redirected or resumed */
    bool is_start;               /* a start URL, or where one redirects to */
} sm_link_source;

typedef struct sm_link_filter {
    void *self;
    /* May give the page of an SM_ENTRY_XML_LISTING links, all of `type`, and an error. */
    sm_status (*read_xml)(sm_str body, sm_link_type type, sm_page *page, sm_arena *arena,
                          sm_error *error);
    /*
     * Appends to `follow` each sm_page whose links are to be admitted now. That may be this page,
     * or copies of earlier pages that it held back.
     */
    sm_status (*visit)(void *self, const sm_link_source *visit, sm_buf *follow, sm_error *error);
    /*
     * May change the entry, and so have an SM_ENTRY_FOREIGN crawled. `from` is NULL unless a link
     * names it.
     */
    void (*adjust_entry)(void *self, const sm_page *from, sm_entry *entry);
    /* Receives the URL of each SM_ENTRY_LISTED that the filters and robots.txt allow. */
    sm_status (*take)(void *self, sm_str url, sm_error *error);
} sm_link_filter;

/* Before the run. */
void sm_crawl_set_link_filter(sm_crawl *crawl, sm_link_filter link_filter);

#endif

/*
 * Requests whose bodies go to a downloader instead of the page reader. They obey robots.txt, the
 * pace, the address guard and the retry rules, and use the cookies of the crawl before them.
 */
#ifndef SM_CORE_DOWNLOADER_H
#define SM_CORE_DOWNLOADER_H

#include "net/fetch/fetcher.h"
#include "sitemapper/crawl.h"

typedef struct sm_file_request {
    sm_str url; /* normalised */

    /* The downloader's to set, in `begin`. */
    sm_method method;
    sm_range range;
    bool advanced;    /* in `receive`: bytes were kept, so the retry count starts again */
    bool is_web_page; /* in `receive`: a web page came instead, as in an outage */

    /* The engine's. */
    unsigned redirects;
    bool paced; /* its host wants gaps between requests */
} sm_file_request;

/* Any thread may call these. A failure ends the run. */
typedef struct sm_downloader {
    void *self;
    /* Sets `out` to NULL if there is none for now. Asked again after first bytes and each end. */
    sm_status (*next)(void *self, sm_file_request **out, sm_error *error);
    /* Called before each request. On false nothing is sent, and `end` follows. */
    bool (*begin)(sm_file_request *request);
    /* The body of a 2xx reply, as sent. Clearing `wanted` cuts it off with no fault. */
    sm_status (*receive)(sm_file_request *request, const sm_response *response, sm_str bytes,
                         bool *wanted, sm_error *error);
    /* Once, unless the run stops. `response` may be NULL, and `failure` is absent after a 2xx. */
    sm_status (*end)(void *self, sm_file_request *request, const sm_response *response,
                     sm_str failure, sm_error *error);
    /*
     * Finishes work that `end` put off. Called soon after it, and when the run ends. May be NULL.
     */
    sm_status (*flush)(void *self, sm_error *error);
} sm_downloader;

/*
 * Not for a shared crawl. Runs until the downloader has nothing left, or sm_crawl_stop. It may
 * follow any run that ended well; without an sm_crawl_run, the requests' sites count as typed by
 * the user for the address guard.
 */
sm_status sm_crawl_download(sm_crawl *crawl, sm_downloader downloader, sm_error *error);

#endif

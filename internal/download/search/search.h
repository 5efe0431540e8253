/*
 * Keeps a crawl within the start folders and notes what it finds. Which of that are files to take
 * is decided afterwards, when every redirect is known: see choose.h.
 */
#ifndef SM_SEARCH_SEARCH_H
#define SM_SEARCH_SEARCH_H

#include "crawl/core/link_filter.h"
#include "download/mirror/heads.h"
#include "download/search/loops.h"
#include "download/search/roots.h"
#include "sitemapper/download.h"

/* What is known of a URL. */
typedef struct sm_found {
    const char *failure;
    uint64_t size;
    uint32_t redirect; /* these two are rows, or SM_NO_URL */
    uint32_t found_on;
    uint32_t root; /* the redirected root that it lists, or SM_NOT_INTERNED */
    int status;
    sm_skip_reason skip;
    bool answered; /* or is known from a listing */
    bool is_html;
    bool has_links;
    bool is_unrendered;
    bool is_listing;
    bool is_login;
    bool is_bucket;     /* a listing whose links with a query are further listings */
    bool is_listed;     /* it, or a URL that redirects to it, was found on a listing */
    bool may_be_root;   /* a listed folder redirects to it */
    bool is_start;      /* as typed */
    bool follows_start; /* by redirects */
} sm_found;

typedef struct sm_search {
    const sm_config *config;
    const sm_download_options *options;
    sm_heads *heads;
    sm_roots roots;
    pthread_mutex_t lock; /* guards the rest */
    sm_url_table found;   /* of sm_found */
    sm_loops loops;
    sm_arena arena;
} sm_search;

/* The heads of the files that it asks about go to `heads`. */
void sm_search_init(sm_search *search, const sm_config *config, const sm_download_options *options,
                    sm_heads *heads);
void sm_search_deinit(sm_search *search);

/* Give the crawl both this filter and this writer. */
sm_link_filter sm_search_filter(sm_search *search);
sm_writer sm_search_writer(sm_search *search);

static inline sm_found *sm_search_row(const sm_search *search, uint32_t id)
{
    return sm_url_table_row(&search->found, id);
}

#endif

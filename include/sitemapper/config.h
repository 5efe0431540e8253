/* The settings of a crawl. Strings and lists are borrowed and must outlive the crawl. */
#ifndef SITEMAPPER_CONFIG_H
#define SITEMAPPER_CONFIG_H

#include "sitemapper/core.h"

#define SM_UNLIMITED (-1)

#define SM_ROBOTS_TOKEN        "sitemapper"
#define SM_DEFAULT_USER_AGENT  SM_ROBOTS_TOKEN "/" SM_VERSION
#define SM_DEFAULT_CONCURRENCY 50
#define SM_FOREIGN_CONCURRENCY 200 /* on top of the default, for links to other sites */

#define SM_MAX_URL_BYTES       8192
#define SM_MAX_LINKS_PER_PAGE  1000000
#define SM_MAX_REDIRECT_HOPS   20
#define SM_MAX_SITEMAP_NESTING 5

typedef struct sm_config {
    sm_list start_urls; /* as typed: the scheme may be missing */

    /* The crawl folder */
    const char *dir; /* NULL keeps none */
    bool overwrite;
    bool resume;
    bool retry_failed;
    bool compress;
    bool disk_visited;
    bool save; /* the body of every HTML page */

    /* Recrawling */
    sm_list since; /* the folders of an earlier crawl; one may be `dir`, which is then renewed */
    bool trust_lastmod; /* request no page that its sitemap dates before its record there */
    bool same_login;    /* other secrets than that crawl's are taken to show the same pages */

    /* Scope */
    int64_t depth;     /* or SM_UNLIMITED */
    int64_t max_pages; /* or SM_UNLIMITED */
    sm_list sitemaps;  /* URLs; an empty string stands for the site's own */
    bool ignore_robots;
    const char *robots_agent; /* the crawler whose robots rules apply; NULL for SM_ROBOTS_TOKEN */
    sm_list include;          /* PCRE2, against the whole URL */
    sm_list exclude;
    sm_list under; /* paths */
    sm_list not_under;
    bool subdomains;
    sm_list hosts; /* PCRE2, against the host */
    bool obey_nofollow;
    bool no_trap_guard;
    sm_list crawl_families; /* the patterns of families that are never cut */
    bool follow_actions;

    /* Identity */
    sm_list rewrites; /* "REGEX REPLACEMENT", split at the first space */
    sm_list drop_params;
    bool ignore_query;
    bool keep_session_ids;

    /* Audit */
    bool audit;   /* also request sitemaps, assets and other sites, and record SM_EXTRA_AUDIT */
    bool offline; /* an audit, and the pages in the browser, leave other sites alone */

    /* Content */
    sm_list keywords;        /* phrases, in any letter case */
    sm_list keyword_regexes; /* PCRE2 */
    bool keywords_in_source; /* search the HTML as written, not the text */
    sm_list selects;         /* "CSS" or "CSS @ATTRIBUTE"; the "@ATTRIBUTE" may be the next item */
    sm_list extracts;        /* "NAME=CSS" or "NAME=CSS @ATTRIBUTE" */

    /* Scripts */
    const char *render;  /* "auto" runs those of pages that are empty without; "always"; "never" */
    const char *browser; /* a Chromium; NULL looks for one on PATH */

    /* Pace */
    int64_t concurrency; /* 0 starts gently and rises to SM_DEFAULT_CONCURRENCY */
    int64_t threads;     /* 0 means the usable cores */
    double rate;         /* requests per second and host; 0 for no limit */
    double delay_s;      /* between a reply and the next request to its host */
    int64_t bandwidth;   /* bytes per second over the whole crawl; 0 for no limit */
    double timeout_s;
    double connect_timeout_s;
    int64_t retries;
    double max_wait_s;    /* the cap on Retry-After and Crawl-delay */
    double outage_wait_s; /* how long a site may be unreachable */
    int64_t max_body_bytes;

    /* Access */
    sm_list headers; /* "Name: value" */
    const char *user_agent;
    const char *user; /* "NAME:PASSWORD", or "NAME" where netrc has the password */
    bool netrc;
    const char *netrc_file;
    const char *cookie_file;
    const char *cert;
    const char *key;
    const char *key_password;
    const char *cacert;
    bool insecure;
    const char *proxy;
    sm_list resolve; /* "HOST:PORT:ADDRESS" */
    bool allow_private;

    /* Sharing the crawl with other processes */
    const char *redis;      /* the server's URL; NULL for a crawl of one process */
    const char *redis_name; /* NULL names the crawl after its start URLs */
    double redis_lease_s;   /* how long a silent process keeps its work */

    /* Link checking */
    bool fragments; /* read any page for its anchors, other sites' too */

    /* Asks the user for a secret that resuming needs, or returns NULL. May itself be NULL. */
    const char *(*ask_secret)(void *context, const char *question);
    void *ask_context;

    struct sm_config_storage *storage; /* owns what options, files and resuming set */
    uint64_t reserved[16];             /* the library's own */
} sm_config;

/* Sets the defaults. */
SM_API void sm_config_init(sm_config *config);
SM_API void sm_config_deinit(sm_config *config);

/* The same on the heap, for a caller that knows no layout and sets options with sm_config_set. */
SM_API sm_status sm_config_new(sm_config **out, sm_error *error);
SM_API void sm_config_free(sm_config *config);

#endif

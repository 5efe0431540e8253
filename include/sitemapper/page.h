/* What a crawl yields. All strings are borrowed for the length of the call that passes them. */
#ifndef SITEMAPPER_PAGE_H
#define SITEMAPPER_PAGE_H

#include "sitemapper/core.h"

typedef enum sm_link_type {
    SM_LINK_INTERNAL,
    SM_LINK_INTERNAL_FILE,
    SM_LINK_EXTERNAL,
    SM_LINK_EXTERNAL_FILE,
    SM_LINK_MAILTO,
    SM_LINK_TEL,
    SM_LINK_OTHER,
    SM_LINK_INVALID, /* `url` is the text as written */
    SM_LINK_TYPE_COUNT
} sm_link_type;

/* The part of its page that a link stands in. */
typedef enum sm_region {
    SM_REGION_UNKNOWN, /* in a crawl stored without regions */
    SM_REGION_CONTENT,
    SM_REGION_NAV,
    SM_REGION_HEADER,
    SM_REGION_FOOTER,
    SM_REGION_ASIDE,
    SM_REGION_COUNT
} sm_region;

typedef struct sm_link {
    sm_str url;
    sm_str text;
    sm_str rel;
    sm_link_type type;
    bool follow;
    sm_region region;
} sm_link;

/* Something that went wrong in reading a page that arrived well. */
typedef struct sm_warning {
    sm_str kind;
    sm_str message;
} sm_warning;

typedef struct sm_hreflang {
    sm_str lang;
    sm_str url;
} sm_hreflang;

/* What a reference must lead to. A page will do only for the first. */
typedef enum sm_resource {
    SM_RESOURCE_ANY,
    SM_RESOURCE_STYLE,
    SM_RESOURCE_SCRIPT,
    SM_RESOURCE_IMAGE,
    SM_RESOURCE_MEDIA, /* audio, video, subtitles or a font */
    SM_RESOURCE_FEED,
    SM_RESOURCE_MANIFEST,
    SM_RESOURCE_COUNT
} sm_resource;

/* One place in the source that names a link or an asset. */
typedef struct sm_reference {
    sm_str url;
    sm_str fragment; /* without '#'; absent if there was none */
    sm_str text;
    uint32_t line;
    bool is_refresh;
    sm_resource expects;
} sm_reference;

/* What one extraction rule matched. */
typedef struct sm_extracted {
    sm_str name;
    const sm_str *values;
    size_t value_count;
} sm_extracted;

/* Keys that options add to every record of a crawl. */
enum {
    SM_EXTRA_SAVED = 1 << 0,
    SM_EXTRA_KEYWORDS = 1 << 1,
    SM_EXTRA_EXTRACTED = 1 << 2,
    SM_EXTRA_REFERENCES = 1 << 3, /* references and anchors */
    SM_EXTRA_AUDIT = 1 << 4,
    SM_EXTRA_UNCHANGED = 1 << 5,
};

/* The hex digits of a page's `sketch`. */
#define SM_SKETCH_DIGITS 128

typedef struct sm_page {
    sm_id id;
    sm_str url;
    int status; /* 0 when no reply came */
    uint32_t depth;
    sm_str found_on;
    sm_str content_type; /* lower case, without parameters */
    uint64_t bytes;      /* of the decoded body; the announced size, or 0, where it was not read */
    uint32_t ms;
    sm_str redirect;
    sm_str etag;
    sm_str last_modified;
    bool modified_now;    /* that is just the time of the reply, as for a generated page */
    uint32_t header_hash; /* of an HTML page's Link and Refresh headers; 0 if it had neither */

    sm_str title;
    sm_str canonical;
    sm_str description;
    sm_str h1;
    sm_str lang;
    sm_str meta_robots;
    sm_str x_robots_tag;
    sm_str refresh; /* where a refresh with no delay leads */
    sm_str next;    /* rel=next and rel=prev, from a link element or header */
    sm_str prev;
    const sm_hreflang *hreflangs;
    size_t hreflang_count;
    const sm_link *links; /* one for each target */
    size_t link_count;
    const sm_link *more_links; /* further occurrences that differ in text, rel or region */
    size_t more_link_count;
    const sm_str *assets;
    size_t asset_count;

    sm_str content_hash; /* of the text outside navigation; absent unless the page is 2xx HTML */
    uint32_t words;      /* of that text */
    bool indexable;
    bool rendered; /* the facts come from a browser's document */
    const sm_warning *warnings;
    size_t warning_count;
    /*
     * Stored by sitemapper 0.1. Its validators, refresh, next, prev, regions, more_links, hash,
     * words and warnings are unknown, and read as zero.
     */
    bool is_older;

    sm_str error_kind; /* absent when all went well */
    sm_str error_message;

    unsigned extras; /* which of the fields below the record has: SM_EXTRA_ bits */
    sm_str saved;
    const sm_str *keywords;
    size_t keyword_count;
    const sm_extracted *extracted;
    size_t extracted_count;
    const sm_reference *references;
    size_t reference_count;
    const sm_str *anchors;
    size_t anchor_count;
    uint32_t h1_count;
    uint32_t bad_json_ld; /* how many JSON-LD scripts do not parse */
    const sm_str *images_without_alt;
    size_t image_without_alt_count;
    sm_str sketch;  /* a MinHash of the content's text: similar texts agree in many of its bytes */
    bool unchanged; /* the record was carried over from an earlier crawl */
    uint32_t checked_at; /* if that took no request: when one last confirmed it, in Unix time */

    sm_str body; /* the decoded HTML during a live crawl; no part of the record */
} sm_page;

typedef enum sm_skip_reason {
    SM_SKIP_NONE,
    SM_SKIP_ROBOTS,
    SM_SKIP_DEPTH,
    SM_SKIP_FILTER,
    SM_SKIP_TRAP,
    SM_SKIP_ACTION,
    SM_SKIP_LIMIT,
    SM_SKIP_REASON_COUNT
} sm_skip_reason;

/* A URL that was found and not requested. */
typedef struct sm_skip {
    sm_str url;
    sm_str found_on;
    sm_skip_reason reason;
} sm_skip;

typedef enum sm_seed_kind {
    SM_SEED_START,         /* a start URL */
    SM_SEED_HOST,          /* where a start URL redirected; its site became internal */
    SM_SEED_ENTRY,         /* a page that the sitemap `found_on` lists */
    SM_SEED_SITEMAP,       /* a sitemap to read */
    SM_SEED_SITEMAP_DONE,  /* a sitemap whose entries have all been reported */
    SM_SEED_COOKIE_WALL,   /* a page that gave the crawl its cookies */
    SM_SEED_PRIVATE,       /* showed the crawl's sites to be on private addresses */
    SM_SEED_PUBLIC,        /* showed one of them to be public */
    SM_SEED_OLD_TEXT,      /* a page whose text was known, although its content hash is new */
    SM_SEED_FALSE_304,     /* a page that had changed despite that status */
    SM_SEED_FALSE_LASTMOD, /* the same for its date in a sitemap */
    SM_SEED_GENERATED,     /* a made-up URL that brought as much as the real ones of its family */
    SM_SEED_KIND_COUNT
} sm_seed_kind;

/* A source of URLs other than a link, or a fact that resuming needs. */
typedef struct sm_seed {
    sm_seed_kind kind;
    sm_str url;
    sm_str found_on;
} sm_seed;

/* The names that records use. */
SM_API const char *sm_link_type_name(sm_link_type type);
SM_API const char *sm_region_name(sm_region region);
SM_API const char *sm_resource_name(sm_resource resource);
SM_API const char *sm_skip_reason_name(sm_skip_reason reason);
SM_API const char *sm_seed_kind_name(sm_seed_kind kind);

#endif

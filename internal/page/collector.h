/* Resolves the targets of one page, whichever parser found them, into the lists of its record. */
#ifndef SM_PAGE_COLLECTOR_H
#define SM_PAGE_COLLECTOR_H

#include "page/link_list.h"
#include "parse/html/scanner.h"
#include "parse/json/urls.h"
#include "scope/scope.h"

/* A page's URLs together, repeats included: so that a long base cannot multiply its size. */
#define SM_MAX_URL_BYTES_PER_PAGE (128 << 20)

/* A link as it was written, and its place in the list. */
typedef struct sm_recent_link {
    sm_str input;
    uint64_t epoch; /* the entry counts only while this is the collector's */
    size_t number;
} sm_recent_link;

/* The URLs that a page names only one of. The first that is http(s) counts. */
typedef struct sm_relations {
    sm_str canonical;
    sm_str next;
    sm_str previous;
    sm_str refresh; /* with no delay */
    sm_str refresh_at_any_delay;
} sm_relations;

/* Ready for use once the first two fields are set and the rest is zeroed. */
typedef struct sm_collector {
    const sm_config *config;
    sm_scope_view *scope;

    const sm_query_encoder *encoder;
    sm_url base;
    bool has_base; /* false under a base of another scheme */
    bool has_routes;
    size_t url_count;
    size_t url_bytes;
    bool overflowed; /* targets past a limit were left out */
    sm_relations relations;
    sm_relations header_relations; /* count where the document names none */
    sm_link_list links;
    sm_url_set assets;
    sm_url_set images_without_alt;
    sm_buf hreflangs;  /* of sm_hreflang */
    sm_buf references; /* of sm_reference */
    sm_arena arena;
    uint64_t epoch; /* changes with the base */
    sm_recent_link recent[256];
} sm_collector;

void sm_collector_deinit(sm_collector *collector);

/* Forgets the last page. Targets from headers may follow: `url` is their base. */
void sm_collector_start(sm_collector *collector, const sm_url *url, size_t expected_targets);

/* Targets from the body may follow. `href` is that of its base element, if any. */
void sm_collector_enter_document(sm_collector *collector, sm_str href,
                                 const sm_query_encoder *encoder);

/*
 * The text of `target` is borrowed until the next page. A link is followed if any occurrence of it
 * `may_follow` and has no obeyed rel=nofollow.
 */
void sm_collector_add(sm_collector *collector, const sm_target *target, bool may_follow);

/* Adds the assets that `json` names. It starts on `line`. */
void sm_collector_add_json(sm_collector *collector, sm_json_document kind, sm_str json,
                           uint32_t line);

/* Adds the targets of `frame`, the document in the attribute `srcdoc`. Borrows none of its text. */
void sm_collector_add_frame(sm_collector *collector, const sm_target *srcdoc,
                            const sm_document *frame, bool may_follow);

/* Sets every field of the page that holds URLs from it. False if memory ran out. */
bool sm_collector_finish(sm_collector *collector, sm_page *page);

#endif

/*
 * What the rules of an audit need to know of a crawl, beside its graph.
 *
 * Text would take most of the memory, so a page keeps only numbers and hashes. The text of links
 * and the users of assets matter only where the target turns out to be at fault, which shows at the
 * end. So the pages concerned are then read a second time.
 */
#ifndef SM_FACTS_FACTS_H
#define SM_FACTS_FACTS_H

#include "analyse/graph/graph.h"
#include "base/interner.h"
#include "page/phrases.h"
#include "sitemapper/store.h"
#include "store/index/index.h"

#define SM_SKETCH_BINS (SM_SKETCH_DIGITS / 2)

typedef enum sm_measure {
    SM_MEASURE_TITLE, /* the first four are lengths in characters */
    SM_MEASURE_DESCRIPTION,
    SM_MEASURE_H1,
    SM_MEASURE_LANG,
    SM_MEASURE_WORDS,
    SM_MEASURE_H1_COUNT,
    SM_MEASURE_BAD_JSON_LD,
    SM_MEASURE_INTERNAL_LINKS,
    SM_MEASURE_NOFOLLOW, /* this and the next are 0 or 1 */
    SM_MEASURE_SAYS_NOT_FOUND,
    SM_MEASURE_COUNT
} sm_measure;

/* Measures stop at this, and unknown words count as this. */
#define SM_MEASURE_MAX UINT16_MAX

/* The parts of a page that others should not share. */
typedef enum sm_compared_part {
    SM_PART_TITLE,
    SM_PART_DESCRIPTION,
    SM_PART_H1,
    SM_PART_CONTENT,
    SM_PART_COUNT
} sm_compared_part;

/* Of one indexable page. */
typedef struct sm_page_facts {
    uint64_t hashes[SM_PART_COUNT]; /* 0 for a part that is empty or unknown */
    /* In `texts`, if an earlier page has the same text; mostly SM_NOT_INTERNED otherwise. */
    uint32_t repeated[SM_PART_CONTENT];
    sm_node_id node;
    sm_node_id prev; /* by rel=prev */
    uint16_t measures[SM_MEASURE_COUNT];
} sm_page_facts;

/* Each kind says what a note's subject is, and its detail if it has one. */
typedef enum sm_note_kind {
    SM_NOTE_HREFLANG,      /* the URL, and its code */
    SM_NOTE_REFRESH,       /* the URL */
    SM_NOTE_WARNING,       /* its kind */
    SM_NOTE_INVALID_LINK,  /* the target as written */
    SM_NOTE_MIXED_CONTENT, /* the asset */
    SM_NOTE_NO_ALT,        /* the image */
    SM_NOTE_BROKEN_ASSET,  /* the URL that failed */
    SM_NOTE_BLOCKED_ASSET, /* the script or style sheet */
    SM_NOTE_LINK,          /* the node of a broken or redirecting target, and the link's text */
    SM_NOTE_KIND_COUNT
} sm_note_kind;

/* Something that a page names. Strings are numbers in `texts`. */
typedef struct sm_note {
    uint32_t subject;
    sm_node_id page;
    uint32_t detail;
    sm_region region;
} sm_note;

/* What the crawl has gathered. */
typedef struct sm_coverage {
    uint64_t older_pages; /* see sm_page.is_older */
    uint64_t newer_pages;
    bool is_audit;
    bool has_sitemap;  /* with entries */
    bool has_assets;   /* they were requested */
    bool has_external; /* links to other sites were requested, or would have been */
} sm_coverage;

typedef struct sm_counts {
    uint64_t crawled;
    uint64_t errors;
    uint64_t skipped;
    uint64_t unvisited; /* internal and linked, but neither requested nor skipped */
    uint64_t external;
    uint64_t sitemap_entries;
    uint64_t internal_links;
    uint64_t external_links;
    uint64_t in_traps; /* skipped by the trap guard */
    uint64_t too_deep; /* skipped for their depth */
} sm_counts;

/* Edges are stored in the order of their records, so one of these serves a run of pages. */
typedef struct sm_record_run {
    uint64_t edge_offset; /* of its first page */
    uint64_t place;       /* for sm_replayer_pick_from */
} sm_record_run;

/* See report/saved.h. */
typedef struct sm_saved_lists {
    sm_buf lists;
    sm_buf rows;
    sm_buf labels;
    sm_buf members;
    sm_index index;
} sm_saved_lists;

/* Zeroed at first, but for `progress`. */
typedef struct sm_facts {
    sm_progress progress;
    sm_graph *graph;
    struct sm_replayer *replayer; /* holds the URL families in the graph's stats */
    sm_interner texts;
    sm_buf pages;                     /* sm_page_facts */
    sm_buf sketches;                  /* SM_SKETCH_BINS bytes for each of those, in an audit */
    sm_buf notes[SM_NOTE_KIND_COUNT]; /* sm_note, by subject and then by page */
    sm_buf runs;                      /* sm_record_run */
    sm_coverage coverage;
    sm_counts counts;
    sm_index index; /* which all of the above may point into */
    sm_saved_lists saved;

    /* While reading. */
    uint8_t *seen_hashes; /* a Bloom filter */
    bool *wanted;         /* by node: the page is to be read again */
    sm_phrases not_found;
} sm_facts;

/* From the index, with the pages ranked. sm_facts_deinit must follow, also after a failure. */
sm_status sm_facts_load(sm_facts *facts, sm_list crawls, sm_error *error);
void sm_facts_deinit(sm_facts *facts);

/* The steps of loading: the writer gets the whole crawl, and then each wanted page comes again. */
sm_status sm_facts_init(sm_facts *facts, sm_error *error);
sm_writer sm_facts_writer(sm_facts *facts);
sm_status sm_facts_choose_pages(sm_facts *facts, bool *wants_any, sm_error *error);
sm_status sm_facts_read_again(void *self, void *unused, const sm_page *page, sm_error *error);
sm_status sm_facts_finish(sm_facts *facts, sm_error *error);

/* Whether it pays to save what is worked out from them. */
static inline bool sm_facts_are_large(const sm_facts *facts)
{
    return sm_graph_node_count(facts->graph) >= 20000;
}

/* Where to look for the record of a node that has edges. */
uint64_t sm_facts_place(const sm_facts *facts, sm_node_id id);

static inline size_t sm_facts_page_count(const sm_facts *facts)
{
    return facts->pages.len / sizeof(sm_page_facts);
}

/* NULL for a page of another site. */
static inline const sm_page_facts *sm_facts_page(const sm_facts *facts, size_t index)
{
    const sm_page_facts *page = (const sm_page_facts *)facts->pages.data + index;
    return sm_graph_node(facts->graph, page->node)->kind == SM_NODE_CRAWLED ? page : NULL;
}

static inline size_t sm_facts_note_count(const sm_facts *facts, sm_note_kind kind)
{
    return facts->notes[kind].len / sizeof(sm_note);
}

static inline const sm_note *sm_facts_note(const sm_facts *facts, sm_note_kind kind, size_t index)
{
    return (const sm_note *)facts->notes[kind].data + index;
}

/* An absent subject adds nothing. */
void sm_facts_add_note(sm_facts *facts, sm_note_kind kind, sm_node_id page, sm_str subject,
                       sm_str detail);

/* With SM_NO_NODE, any page will do. NULL if there is no such note. */
const sm_note *sm_facts_find_note(const sm_facts *facts, sm_note_kind kind, uint32_t subject,
                                  sm_node_id page);

/* Whether `page` has a note on the URL of the node `subject`. */
bool sm_facts_names(const sm_facts *facts, sm_note_kind kind, sm_node_id page, sm_node_id subject);

/*
 * A page's links as the analysis shows them, in `room` or the page. A link in the content is mended
 * page by page, so it takes the place of one to the same URL in the template.
 */
const sm_link *sm_shown_links(const sm_page *page, sm_buf *room);

/* Whether a URL surely gives nothing. Other sites turn crawlers away with most other errors. */
bool sm_graph_is_broken(const sm_graph *graph, sm_node_id id);

#endif

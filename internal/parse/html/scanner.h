/* Finds what a document says about itself and what it points to, as a browser would. */
#ifndef SM_HTML_SCANNER_H
#define SM_HTML_SCANNER_H

#include "base/buf.h"
#include "base/mask.h"
#include "parse/html/encoding.h"
#include "parse/html/targets.h"

/* Longer text is cut, at these numbers of characters. */
enum {
    SM_MAX_LINK_TEXT = 200, /* also for alt, rel and languages */
    SM_MAX_FIELD_TEXT = 2000,
};

/* One for each thread. */
typedef struct sm_scanner sm_scanner;

typedef struct sm_scan_request {
    sm_str body;
    sm_str charset; /* the Content-Type's parameter, if any */
    bool is_xhtml;
    bool wants_references; /* anchors and lines, and the alt text of every image */
    bool wants_extras;     /* the targets that are `is_extra` */
    bool wants_audit;      /* `json_ld` and `lacks_alt` */
    sm_list agents;        /* the crawlers whose own meta robots are kept */
    size_t max_targets;
    bool reads_every_tag; /* gives the same result more slowly, for tests to compare */
} sm_scan_request;

/* One attribute that names targets. */
typedef struct sm_target {
    sm_str value;
    sm_str text; /* of an `a`, the language of an alternate, else empty */
    sm_str rel;  /* of a link, else empty */
    sm_str alt;  /* the element's, or that of the first image in a link; may be absent */
    sm_target_kind kind;
    sm_resource expects;
    sm_region region;
    uint32_t line;
    bool is_extra; /* by sm_target_next_extra_rule, or in CSS */
    bool in_head;
    bool in_noscript;
    bool lacks_alt; /* an image that needs a text alternative, and has none */
} sm_target;

/* A stretch of the visible text that lies in one setting. */
typedef struct sm_text_span {
    sm_str text;
    sm_region region;
    bool in_noscript;
    bool is_tooltip;
} sm_text_span;

/* All text is UTF-8, and absent if the document lacks it. */
typedef struct sm_document {
    sm_str title;
    sm_str h1;
    sm_str lang;
    sm_str description;
    sm_str robots; /* every meta robots; then "; AGENT: CONTENT" for each of an agent */
    sm_str base;
    sm_str text; /* what a reader sees, in the form that parse/html/visible.h describes */
    const sm_text_span *spans; /* they add up to `text` */
    size_t span_count;
    const sm_target *targets;
    size_t target_count;
    const sm_str *anchors;
    size_t anchor_count;
    const sm_str *json_ld; /* the text of each such script */
    size_t json_ld_count;
    uint32_t h1_count;
    uint32_t script_count; /* of those that a browser would run */
    bool is_xhtml;
    bool has_more_targets;       /* the scan stopped at `max_targets` */
    const char *missing_charset; /* the document's encoding, if iconv lacks it */
} sm_document;

/* NULL when memory ran out. */
sm_scanner *sm_scanner_new(void);
void sm_scanner_free(sm_scanner *scanner);

/* In place of sm_best_isa, so that tests can run the others. */
void sm_scanner_use_isa(sm_scanner *scanner, sm_isa isa);

/* NULL when memory ran out. The result lasts until the next scan, and as long as the body. */
const sm_document *sm_scan(sm_scanner *scanner, const sm_scan_request *request);

/* For use between scans: setting one up costs more than reading most pages. */
struct sm_tokenizer *sm_scanner_tokenizer(sm_scanner *scanner);

/* The rest concern the document last scanned. */

const sm_encoding *sm_scanner_encoding(sm_scanner *scanner);

/* Appends the body as valid UTF-8, without a byte order mark. */
void sm_scanner_add_utf8(sm_scanner *scanner, sm_buf *out);

/* Appends the bytes of a URL's query, as sm_query_encoder asks. */
void sm_scanner_encode_query(sm_scanner *scanner, sm_str utf8, sm_buf *out);

#endif

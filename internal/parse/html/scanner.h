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
    bool wants_places; /* anchors, lines and alt texts */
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
    uint32_t line;
} sm_target;

/* All text is UTF-8, and absent if the document lacks it. */
typedef struct sm_document {
    sm_str title;
    sm_str h1;
    sm_str lang;
    sm_str description;
    sm_str robots; /* every meta robots and meta sitemapper, joined by ", " */
    sm_str base;
    sm_str text; /* what a reader sees, in the form that parse/html/visible.h describes */
    const sm_target *targets;
    size_t target_count;
    const sm_str *anchors;
    size_t anchor_count;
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

/* The rest concern the document last scanned. */

const sm_encoding *sm_scanner_encoding(sm_scanner *scanner);

/* Appends the body as valid UTF-8, without a byte order mark. */
void sm_scanner_add_utf8(sm_scanner *scanner, sm_buf *out);

/* Appends the bytes of a URL's query, as sm_query_encoder asks. */
void sm_scanner_encode_query(sm_scanner *scanner, sm_str utf8, sm_buf *out);

#endif

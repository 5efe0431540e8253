/* From the bytes of an HTML reply to the fields of its record. One reader per thread. */
#ifndef SM_PAGE_READER_H
#define SM_PAGE_READER_H

#include "scope/scope.h"

typedef struct sm_reader sm_reader;

typedef struct sm_reader_input {
    const sm_url *url;
    sm_str body;    /* with content codings undone; absent if the reply is not HTML */
    sm_str charset; /* the Content-Type's parameter, if any */
    sm_str refresh; /* the Refresh header, if any */
    sm_str link;    /* the Link headers, joined by commas */
    bool is_xhtml;
    bool has_routes;   /* links to hash routes of the crawl's sites are to pages of their own */
    bool anchors_only; /* what it points to is left out */
} sm_reader_input;

/* `config` and `scope` must outlive the reader. */
sm_status sm_reader_new(const sm_config *config, sm_scope_view *scope, sm_reader **out,
                        sm_error *error);
void sm_reader_free(sm_reader *reader);

/*
 * Fills in what the document says, from `title` to `assets`, and the extras that the config asks
 * for; reads `x_robots_tag` to set `follow`. A page past a limit keeps what came before it and
 * gets a warning. The slices last until the next call, and as long as the source.
 */
sm_status sm_reader_read(sm_reader *reader, const sm_reader_input *source, sm_page *page,
                         sm_error *error);

/* The same for a style sheet or a manifest, as `kind` says: it has only assets and references. */
sm_status sm_reader_read_asset(sm_reader *reader, const sm_reader_input *source, sm_resource kind,
                               sm_page *page, sm_error *error);

/* The sm_hash of each link's URL in the page last read. */
const uint64_t *sm_reader_link_hashes(const sm_reader *reader);

/* Appends the text of a region, as written, with a line end for each tag. */
void sm_reader_add_text(const sm_reader *reader, sm_region region, sm_buf *out);

/* Where its first refresh element leads, after whatever delay; or absent. */
sm_str sm_reader_refresh_target(const sm_reader *reader);

/* What a page shows before its scripts run, so outside noscript elements. */
typedef struct sm_static_content {
    size_t scripts;       /* that a browser would run. With none, the rest is not counted. */
    size_t words;         /* in every region */
    size_t links;         /* frames and repeats included */
    sm_str first_content; /* the first stretch of the main text that has a word; may be absent */
    bool refreshes;
} sm_static_content;

/* How many words of the main text of the page last read are in noscript elements. */
size_t sm_reader_noscript_words(sm_reader *reader);

/* Of the page last read. */
sm_static_content sm_reader_static_content(sm_reader *reader);

/* As sm_scanner_tokenizer. */
struct sm_tokenizer *sm_reader_tokenizer(sm_reader *reader);

enum {
    SM_SNIFFED_BYTES = 1445 /* all that the next looks at */
};

/* Whether a body with no Content-Type is HTML, by the MIME Sniffing Standard. */
bool sm_page_sniffs_as_html(sm_str body);

#endif

/* Whether a page brings anything that the crawl has not seen. Each function remembers the page. */
#ifndef SM_TRAPS_REPEATS_H
#define SM_TRAPS_REPEATS_H

#include "crawl/traps/families.h"
#include "crawl/traps/seen.h"
#include "parse/url/url.h"
#include "sitemapper/page.h"

/* A page's text, with a line end for each tag. Few pages need it, so it is made on demand. */
typedef struct sm_text_source {
    void (*add)(const void *context, sm_region region, sm_buf *out); /* NULL if none is at hand */
    const void *context;
} sm_text_source;

typedef enum sm_repeats {
    SM_REPEATS_PAGE,
    SM_REPEATS_TEXT,       /* only its text shows that, and records hold no text */
    SM_REPEATS_AS_VERSION, /* an early copy of a new page, such as another locale */
    SM_REPEATS_NOTHING,
} sm_repeats;

/*
 * For a page or file that arrived well. Without `text`, a new content hash counts as new text,
 * unless sm_repeats_restore_old_text named the page.
 */
sm_repeats sm_repeats_of(sm_seen *seen, const sm_page *page, const sm_url *url,
                         const sm_family_node *family, sm_text_source text);

/* Takes an HTML page for new if it is no exact copy of another. If not, it remembers nothing. */
bool sm_repeats_presume_new(sm_seen *seen, const sm_page *page);

/* Remembers a page's lines and images, so that they are not new when it is judged. */
void sm_repeats_note_text(sm_seen *seen, const sm_page *page, const sm_url *url,
                          sm_text_source source);

/* Whether it has a new line even without its numbers and codes. Both of these need the text. */
bool sm_repeats_has_new_words(sm_seen *seen, const sm_page *page, const sm_url *url,
                              sm_text_source source);
bool sm_repeats_has_new_navigation(sm_seen *seen, const sm_page *page, const sm_url *url,
                                   sm_text_source source);

void sm_repeats_restore_old_text(sm_seen *seen, sm_str url);
bool sm_repeats_had_old_text(const sm_seen *seen, sm_str url);

bool sm_was_found_on_other_path(const sm_page *page, const sm_url *url);

/* How many of its content's links lead to new pages that no page of `family` has linked to. */
size_t sm_repeats_count_new_links(sm_seen *seen, const sm_page *page, uint64_t family);

#endif

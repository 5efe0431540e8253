/* Measures a page's main text: what it says outside navigation, header, footer and asides. */
#ifndef SM_PAGE_MAIN_TEXT_H
#define SM_PAGE_MAIN_TEXT_H

#include "parse/html/scanner.h"

/* A zeroed one is ready for use. */
typedef struct sm_main_text {
    sm_buf characters; /* without white space */
    sm_buf shingles;   /* a table that counts them */
    char hash[16 + 1];
    char sketch[SM_SKETCH_DIGITS + 1];
} sm_main_text;

void sm_main_text_deinit(sm_main_text *text);

static inline bool sm_span_is_main_text(const sm_text_span *span)
{
    return span->region == SM_REGION_CONTENT && !span->is_tooltip;
}

/* Sets the page's `content_hash` and `words`. False if memory ran out. */
bool sm_main_text_measure(sm_main_text *text, const sm_document *document, sm_page *page);

/* Sets its `sketch`, of the text last measured. False if memory ran out. */
bool sm_main_text_sketch(sm_main_text *text, sm_page *page);

#endif

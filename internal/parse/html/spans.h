/* Holds the visible text of one page, and divides it by the setting that each part stands in. */
#ifndef SM_HTML_SPANS_H
#define SM_HTML_SPANS_H

#include "parse/html/scanner.h"
#include "parse/html/text.h"

/* A zeroed one is ready for sm_spans_start. */
typedef struct sm_spans {
    sm_buf text;
    sm_buf utf8_text; /* the same, if it had to be converted */
    sm_buf list;      /* of sm_text_span */
    uint32_t setting; /* of the last span: its SM_STATE_SETTING */
} sm_spans;

void sm_spans_deinit(sm_spans *spans);

/* Returns room for the visible text of any source of `size` bytes, or NULL. */
char *sm_spans_start(sm_spans *spans, size_t size);

/* Starts a span at `at`, where the one before it ends. The first starts with the text. */
void sm_spans_add(sm_spans *spans, const char *at, uint32_t setting);

/* Gives the document its text, up to `end` and as UTF-8, and its spans. False if memory ran out. */
bool sm_spans_finish(sm_spans *spans, char *end, sm_text_decoder *decoder, sm_document *document);

#endif

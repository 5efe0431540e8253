/* An unpacked sitemap: skips its padding, tells XML from text, and applies a declared encoding. */
#ifndef SM_SITEMAP_DOCUMENT_H
#define SM_SITEMAP_DOCUMENT_H

#include "parse/decode/transcode.h"
#include "parse/sitemap/text.h"
#include "parse/sitemap/xml.h"

typedef enum sm_sitemap_document_phase {
    SM_SITEMAP_PADDING,
    SM_SITEMAP_FIRST_TAG,
    SM_SITEMAP_XML,
    SM_SITEMAP_TEXT,
} sm_sitemap_document_phase;

typedef struct sm_sitemap_document {
    sm_entries entries;
    sm_sitemap_document_phase phase;
    bool had_byte_order_mark; /* which outranks a declaration */
    uint64_t padding_lines;
    char last_padding;
    size_t bytes_since_entry;
    sm_buf first_tag;
    sm_transcoder *transcoder; /* NULL for UTF-8 */
    sm_xml *xml;
    sm_text_list list;
} sm_sitemap_document;

void sm_sitemap_document_init(sm_sitemap_document *document, sm_sitemap_sink sink, void *context);
void sm_sitemap_document_deinit(sm_sitemap_document *document);

sm_status sm_sitemap_document_feed(sm_sitemap_document *document, sm_str bytes, sm_error *error);
sm_status sm_sitemap_document_finish(sm_sitemap_document *document, sm_error *error);

/* Ends a failed reading by delivering whole entries that are still held. Only the sink fails. */
sm_status sm_sitemap_document_salvage(sm_sitemap_document *document, sm_error *error);

#endif

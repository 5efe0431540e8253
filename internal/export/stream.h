/* The writer behind every format that turns each page into text of its own. */
#ifndef SM_EXPORT_STREAM_H
#define SM_EXPORT_STREAM_H

#include "base/buf.h"
#include "export/link_columns.h"

/* A worker's text, for the output and for the second file if there is one. */
typedef struct sm_stream_text {
    const sm_format_options *options;
    const sm_crawl_info *info;
    const sm_facts *facts;
    sm_buf main;
    sm_buf second;
    sm_buf scratch;
} sm_stream_text;

typedef struct sm_stream_format {
    void (*head)(sm_stream_text *text); /* may be NULL */
    void (*page)(sm_stream_text *text, const sm_page *page);
    void (*tail)(sm_stream_text *text); /* may be NULL */
    bool comma_first; /* each page's text starts with a comma, which the very first one loses */
    bool has_link_columns;
} sm_stream_format;

sm_status sm_stream_writer_new(const sm_stream_format *format, const sm_format_options *options,
                               sm_writer *out, sm_error *error);

#endif

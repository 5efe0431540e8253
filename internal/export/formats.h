/* What the table of formats refers to. A writer copies the options, which are already checked. */
#ifndef SM_EXPORT_FORMATS_H
#define SM_EXPORT_FORMATS_H

#include "base/buf.h"
#include "sitemapper/format.h"

/* --include and --exclude for an export. A crawl has its own. */
extern const sm_option_group sm_filter_options;

/* Tells the options' `warn`, if there is one. */
__attribute__((format(printf, 2, 3))) static inline void
sm_format_warn(const sm_format_options *options, const char *format, ...)
{
    SM_SCOPED(sm_buf) message = {0};
    va_list args;
    va_start(args, format);
    sm_buf_vprintf(&message, format, args);
    va_end(args);
    if (options->warn && !message.failed)
        options->warn(options->warn_context, sm_buf_text(&message));
}

/* A writer that is left in `out` after a failure is for the caller to destroy. */
typedef sm_status sm_format_maker(const sm_format_options *options, sm_writer *out,
                                  sm_error *error);

sm_format_maker sm_sitemap_writer_new;
sm_format_maker sm_sqlite_writer_new;
sm_format_maker sm_gocrawl_writer_new;
sm_format_maker sm_couchdb_writer_new;

extern const struct sm_stream_format sm_jsonl_format;
extern const struct sm_stream_format sm_csv_format;
extern const struct sm_stream_format sm_link_table_format;
extern const struct sm_stream_format sm_urls_format;
extern const struct sm_stream_format sm_natto_format;

extern const struct sm_notation sm_graphml_notation;
extern const struct sm_notation sm_gexf_notation;
extern const struct sm_notation sm_dot_notation;
extern const struct sm_notation sm_node_table_notation;
extern const struct sm_notation sm_edge_table_notation;

#endif

/* The constructors in the table of formats. Each copies the options, which are already checked. */
#ifndef SM_EXPORT_FORMATS_H
#define SM_EXPORT_FORMATS_H

#include "sitemapper/format.h"

/* The names in turn, then NULL. */
const char *sm_format_name(size_t index);

typedef sm_status sm_format_maker(const sm_format_options *options, sm_writer *out,
                                  sm_error *error);

sm_format_maker sm_jsonl_writer_new;
sm_format_maker sm_csv_writer_new;
sm_format_maker sm_link_table_writer_new;
sm_format_maker sm_urls_writer_new;
sm_format_maker sm_sitemap_writer_new;
sm_format_maker sm_sqlite_writer_new;
sm_format_maker sm_graphml_writer_new;
sm_format_maker sm_gexf_writer_new;
sm_format_maker sm_dot_writer_new;
sm_format_maker sm_node_table_writer_new;
sm_format_maker sm_edge_table_writer_new;
sm_format_maker sm_gocrawl_writer_new;
sm_format_maker sm_natto_writer_new;

#endif

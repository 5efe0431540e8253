/* What the table in rules.c is made of, by the file that has it. */
#ifndef SM_REPORT_RULES_H
#define SM_REPORT_RULES_H

#include "analyse/report/table.h"

/* links.c */
sm_row_collector sm_collect_broken, sm_collect_links_to_redirects;
extern const sm_column sm_broken_columns[], sm_links_to_redirects_columns[];

/* redirects.c */
sm_row_collector sm_collect_chains, sm_collect_loops;
sm_node_test sm_should_be_permanent;
extern const sm_column sm_redirect_columns[], sm_chain_columns[], sm_loop_columns[];

/* indexing.c */
sm_node_test sm_is_closed_start, sm_is_orphan, sm_is_unlisted, sm_is_bad_entry, sm_has_conflict,
    sm_has_external_canonical, sm_is_insecure;
extern const sm_column sm_bad_entry_columns[], sm_conflict_columns[];

/* hreflang.c */
sm_row_collector sm_collect_hreflang;
extern const sm_column sm_hreflang_columns[];

/* pages.c */
sm_row_collector sm_collect_below, sm_collect_above, sm_collect_notes;
sm_node_test sm_is_linked_only_from_navigation, sm_is_deep, sm_is_large_image;
sm_cell_getter sm_cell_noted_pages, sm_cell_noted_status;

/* If the URL is that of a later page of a list, the node of its first page; or SM_NO_NODE. */
sm_node_id sm_first_page_of(const sm_query *query, sm_node_id id);

/* A date archive or a later page of a list, unless a sitemap says that it is meant to be found. */
sm_node_test sm_is_archive;

/* duplicates.c */
sm_row_collector sm_collect_duplicates, sm_collect_near_duplicates;
sm_cell_getter sm_cell_group;

#endif

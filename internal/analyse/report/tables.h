/* Every table, by the file that describes it. */
#ifndef SM_REPORT_TABLES_H
#define SM_REPORT_TABLES_H

#include "analyse/report/table.h"

/* counts.c */
extern const sm_table sm_statuses_table;
extern const sm_table sm_clicks_table;
extern const sm_table sm_depths_table;
extern const sm_table sm_skip_reasons_table;
extern const sm_table sm_skipped_table;
extern const sm_table sm_external_hosts_table;

/* links.c */
extern const sm_table sm_broken_table;
extern const sm_table sm_redirects_table;
extern const sm_table sm_chains_table;
extern const sm_table sm_loops_table;
extern const sm_table sm_subject_table;
extern const sm_table sm_path_table;
extern const sm_table sm_referrers_table;

/* indexing.c */
extern const sm_table sm_orphans_table;
extern const sm_table sm_unlisted_table;
extern const sm_table sm_bad_entries_table;
extern const sm_table sm_missing_titles_table;
extern const sm_table sm_duplicate_titles_table;
extern const sm_table sm_conflicts_table;
extern const sm_table sm_noindex_table;

/* rankings.c */
extern const sm_table sm_pagerank_table;
extern const sm_table sm_in_links_table;
extern const sm_table sm_deepest_table;
extern const sm_table sm_slowest_table;
extern const sm_table sm_largest_table;

#endif

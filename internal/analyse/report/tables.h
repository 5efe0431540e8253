/* Every table, by the file that describes it. */
#ifndef SM_REPORT_TABLES_H
#define SM_REPORT_TABLES_H

#include "analyse/report/table.h"

/* overview.c */
extern const sm_report_table sm_overview_table;

/* rules.c */
extern const sm_report_table sm_rules[];
extern const size_t sm_rule_count;

/* counts.c */
extern const sm_report_table sm_statuses_table;
extern const sm_report_table sm_clicks_table;
extern const sm_report_table sm_depths_table;
extern const sm_report_table sm_skip_reasons_table;
extern const sm_report_table sm_skipped_table;
extern const sm_report_table sm_external_hosts_table;

/* families.c */
extern const sm_report_table sm_families_table;

/* links.c */
extern const sm_report_table sm_subject_table;
extern const sm_report_table sm_path_table;
extern const sm_report_table sm_referrers_table;

/* redirects.c */
extern const sm_report_table sm_redirects_table;

/* indexing.c */
extern const sm_report_table sm_noindex_table;

/* rankings.c */
extern const sm_report_table sm_pagerank_table;
extern const sm_report_table sm_in_links_table;
extern const sm_report_table sm_deepest_table;
extern const sm_report_table sm_slowest_table;
extern const sm_report_table sm_largest_table;

/* The tables in the order of a report: those about the site, then those about one URL. */
const sm_report_table *sm_report_table_at(size_t index); /* NULL past the last */
size_t sm_site_table_count(void);

#define SM_SUBJECT_TABLE_COUNT 3

/* Past the last if there is none. */
size_t sm_report_table_index(sm_str name);

static inline const sm_report_table *sm_report_table_named(const char *name)
{
    return sm_report_table_at(sm_report_table_index(sm_str_of(name)));
}

#endif

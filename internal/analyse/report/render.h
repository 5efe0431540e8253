/* Writing a report on the facts of a crawl. */
#ifndef SM_REPORT_RENDER_H
#define SM_REPORT_RENDER_H

#include "analyse/report/summary.h"
#include "analyse/report/table.h"
#include "sitemapper/report.h"
#include "store/output/output.h"

typedef struct sm_report_plan {
    sm_report_format format;
    size_t first_table; /* for sm_report_table_at */
    size_t table_count;
    sm_node_id subject;  /* for the tables about one URL */
    size_t rows;         /* at most so many in a table; not 0 */
    size_t notice_rows;  /* the same, for rules of that severity */
    size_t ranking_rows; /* the same, for rankings */
    size_t cell_urls;    /* at most so many in a cell */
} sm_report_plan;

/* Every table about the site, in full. */
sm_report_plan sm_report_whole_plan(sm_report_format format);

/* Appends to `buf`. With an `output`, whose buffer that must be, it is written as it grows. */
sm_status sm_report_render(const sm_facts *facts, const sm_report_plan *plan, sm_buf *buf,
                           sm_output *output, sm_error *error);

/* The rest is for the formats. */

typedef struct sm_printing {
    const sm_report_plan *plan;
    sm_summary summary;
    sm_query *query; /* holds the rows of `table` */
    const sm_report_table *table;
    const char *lack; /* by sm_report_table_lacks */
    sm_buf *buf;

    /* For JSON alone. */
    bool has_cut_cell; /* it has left out URLs for the plan's `cell_urls` */
    /* If set, rows are arrays, and a node's URL is its number here unless that is UINT32_MAX. */
    const uint32_t *short_names;

    /* For text alone. */
    size_t widths[SM_MAX_COLUMNS];
    bool numeric[SM_MAX_COLUMNS];
    uint64_t longest_bar;
} sm_printing;

/* Any step but `row` may be NULL. */
typedef struct sm_printer {
    void (*begin)(sm_printing *printing);
    void (*begin_table)(sm_printing *printing);
    void (*row)(sm_printing *printing, const sm_row *row);
    void (*end_table)(sm_printing *printing);
    void (*end)(sm_printing *printing);
} sm_printer;

extern const sm_printer sm_text_printer;
extern const sm_printer sm_json_printer;
extern const sm_printer sm_csv_printer;

#endif

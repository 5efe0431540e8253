/* The columns of csv and sqlite that come from the whole link graph, and so from a stored crawl. */
#ifndef SM_EXPORT_LINK_COLUMNS_H
#define SM_EXPORT_LINK_COLUMNS_H

#include "analyse/facts/facts.h"
#include "sitemapper/format.h"
#include "store/record/schema.h"

enum {
    SM_LINK_COLUMN_COUNT = 5
};

extern const struct sm_link_column {
    const char *name;
    const char *sql_type;
} sm_link_column_names[SM_LINK_COLUMN_COUNT];

typedef struct sm_link_values {
    sm_scalar values[SM_LINK_COLUMN_COUNT];
    char rank[16];
} sm_link_values;

/* Reads `options->crawls`, unless one is a pipe, which cannot be read twice. */
sm_status sm_link_columns_load(sm_facts *facts, const sm_format_options *options, sm_error *error);

/* Facts that were not loaded give null for everything. */
void sm_link_columns_find(const sm_facts *facts, const sm_page *page, sm_link_values *out);

#endif

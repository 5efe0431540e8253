/* The rows of the report's lists, in a form short enough for a map to hold all of them. */
#ifndef SM_VIEW_LISTS_H
#define SM_VIEW_LISTS_H

#include "analyse/report/table.h"
#include "analyse/view/dots.h"

/* False for the overview and the rankings of pages, which the map works out itself. */
bool sm_view_holds_list(const sm_report_table *table);

/* Adds "NAME":{"columns","rows","cut"}. A URL that has an entry is written as its number. */
void sm_view_add_list(sm_buf *json, sm_query *query, const sm_dots *dots,
                      const sm_report_table *table);

#endif

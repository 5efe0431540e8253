/* The JSON that a map's script reads; web/site.js has its description. */
#ifndef SM_VIEW_DATA_H
#define SM_VIEW_DATA_H

#include "analyse/view/dots.h"
#include "store/output/output.h"

/*
 * No '<' is written as such, so nothing in it can end the element that holds it. The data begins
 * with the crawls' names, and the rest does not depend on those.
 */
void sm_view_add_names(sm_buf *buf, sm_list crawls);

/*
 * Appends the rest. With an `output`, whose buffer that must be, it is written as it grows. Without
 * one it is for a served page, and lacks what only the list of a page's links would use.
 */
sm_status sm_view_add_data(const sm_facts *facts, const sm_dots *dots, sm_buf *buf,
                           sm_output *output, sm_error *error);

#endif

/* The JSON that a map's script reads; web/site.js has its description. */
#ifndef SM_VIEW_DATA_H
#define SM_VIEW_DATA_H

#include "analyse/view/dots.h"
#include "store/output/output.h"

/* No '<' is written as such, so nothing in it can end the element that holds it. */
sm_status sm_view_write_data(sm_list crawls, const sm_facts *facts, const sm_dots *dots,
                             sm_output *output, sm_error *error);

#endif

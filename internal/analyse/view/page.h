/* The map's HTML, as `view` stores it and `serve` sends it. */
#ifndef SM_VIEW_PAGE_H
#define SM_VIEW_PAGE_H

#include "analyse/facts/facts.h"
#include "store/output/output.h"

/* A page that `is_served` asks for its lists at the relative URLs api/NAME. `output` stays open. */
sm_status sm_view_write_page(sm_list crawls, const sm_facts *facts, uint64_t group_above,
                             bool is_served, sm_output *output, sm_error *error);

#endif

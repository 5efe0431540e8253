/* gocrawl's id of a link is the MD5 of two ids: those of its page and of its target. */
#ifndef SM_EXPORT_LINK_IDS_H
#define SM_EXPORT_LINK_IDS_H

#include "base/mask.h"

void sm_link_ids_compute(sm_isa isa, sm_id page, const sm_id *targets, size_t count, sm_id *out);

#endif

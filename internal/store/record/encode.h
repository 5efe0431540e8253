/* Pages, skips and seeds as JSON. Each call appends to `buf` and adds no newline. */
#ifndef SM_RECORD_ENCODE_H
#define SM_RECORD_ENCODE_H

#include "base/buf.h"
#include "store/record/schema.h"

void sm_record_add(sm_buf *buf, const sm_page *page);

/* The same without the braces, for a caller that has members of its own. */
void sm_record_add_members(sm_buf *buf, const sm_page *page);

void sm_record_add_skip(sm_buf *buf, const sm_skip *skip);
void sm_record_add_seed(sm_buf *buf, const sm_seed *seed);

#endif

/* The map's HTML, as `view` stores it and `serve` sends it. */
#ifndef SM_VIEW_PAGE_H
#define SM_VIEW_PAGE_H

#include "base/buf.h"
#include "sitemapper/config.h"

/*
 * What comes before and after sm_view_add_data. A page that `is_served` asks for its lists at the
 * relative URLs api/NAME.
 */
void sm_view_begin_page(sm_buf *buf, sm_list crawls, bool is_served);
void sm_view_end_page(sm_buf *buf);

#endif

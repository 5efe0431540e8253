/* Gives stored pages the keys that crawl.json lists, even if the lines were edited. */
#ifndef SM_READ_CONFORM_H
#define SM_READ_CONFORM_H

#include "base/buf.h"
#include "sitemapper/writer.h"

/* Sets `extras`, and puts `extracted` in the order of `info`. The page then borrows `scratch`. */
sm_status sm_page_conform(sm_page *page, const sm_crawl_info *info, sm_buf *scratch,
                          sm_error *error);

#endif

/* The dates of sitemaps: https://www.w3.org/TR/NOTE-datetime */
#ifndef SM_SITEMAP_DATE_H
#define SM_SITEMAP_DATE_H

#include "sitemapper/core.h"

/*
 * The last second that `text` can mean, since 1970: a day lasts to its end, and with no zone given
 * it does so in every zone. 0 unless it names at least a day.
 */
int64_t sm_date_latest(sm_str text);

#endif

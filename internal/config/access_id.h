/*
 * A site may show other pages to another login, cookie or header. Those are never stored, so a
 * crawl keeps an id that tells whether a later run has the same ones.
 */
#ifndef SM_CONFIG_ACCESS_ID_H
#define SM_CONFIG_ACCESS_ID_H

#include "sitemapper/config.h"

/* The id of a crawl that no run can be shown to match. */
#define SM_ACCESS_UNKNOWN "unknown"

typedef struct sm_access_id {
    char text[sizeof SM_ACCESS_UNKNOWN]; /* empty for a crawl without secrets */
} sm_access_id;

/* `start_urls` are those of the stored crawl, and salt the id. */
sm_status sm_access_id_of(const sm_config *config, sm_list start_urls, sm_access_id *out,
                          sm_error *error);

/* `stored` is NULL where a crawl has no id. */
bool sm_access_id_matches(const sm_access_id *id, const char *stored);

#endif

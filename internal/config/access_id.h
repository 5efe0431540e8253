/*
 * A site may show other pages to another login, cookie, header or proxy. Secrets are never stored,
 * so a crawl keeps an id that tells whether a later run has the same ones.
 */
#ifndef SM_CONFIG_ACCESS_ID_H
#define SM_CONFIG_ACCESS_ID_H

#include "sitemapper/config.h"

/* The id of a crawl that was resumed in another way, and so holds records of two kinds. */
#define SM_ACCESS_MIXED "mixed"

typedef struct sm_access_id {
    char text[sizeof "0123456789abcdef"]; /* empty for a crawl without secrets or a proxy */
} sm_access_id;

sm_status sm_access_id_of(const sm_config *config, sm_access_id *out, sm_error *error);

/* `id` is that of `config`. `stored` is NULL where a crawl has no id. */
bool sm_access_id_matches(const sm_config *config, const sm_access_id *id, const char *stored);

#endif

/* The sites that a crawl was given or has adopted. All functions suit any thread. */
#ifndef SM_SCOPE_SITES_H
#define SM_SCOPE_SITES_H

#include <stdatomic.h>

#include "base/thread.h"
#include "base/url_table.h"
#include "parse/url/url.h"

typedef struct sm_sites {
    bool subdomains;
    atomic_uint version; /* changes whenever a site becomes internal */
    pthread_mutex_t lock;
    sm_url_table roles; /* by site; under `lock` */
} sm_sites;

void sm_sites_init(sm_sites *sites, bool subdomains);
void sm_sites_deinit(sm_sites *sites);

/* False when memory ran out. */
bool sm_sites_add(sm_sites *sites, const sm_url *url, bool named, bool *added);

bool sm_sites_contain(sm_sites *sites, const sm_url *url);
bool sm_sites_trust(sm_sites *sites, const sm_url *url);

#endif

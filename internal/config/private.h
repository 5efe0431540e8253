/*
 * What a check or a download asks of the engine. No program sets these, so they lie in the reserved
 * part of sm_config, and are copied with it.
 */
#ifndef SM_CONFIG_PRIVATE_H
#define SM_CONFIG_PRIVATE_H

#include "sitemapper/config.h"

typedef struct __attribute__((may_alias)) sm_private_config {
    bool request_assets;
    bool request_external;
    bool record_references;
    bool include_all_folders; /* `include` does not apply to a path that ends in a slash */
    int64_t host_concurrency; /* requests in flight to each host; 0 for `concurrency` */
    sm_list mounts;        /* "URL PATH": a folder answers for URL, which starts at all its pages */
    sm_list redirect_rows; /* of a table of redirects to verify; implies `starts_only` */
    bool starts_only;      /* each start URL is followed to where it ends, and no site is crawled */
} sm_private_config;

_Static_assert(sizeof(sm_private_config) <= sizeof((sm_config){0}.reserved), "it must fit");

static inline const sm_private_config *sm_private(const sm_config *config)
{
    return (const sm_private_config *)config->reserved;
}

static inline sm_private_config *sm_private_edit(sm_config *config)
{
    return (sm_private_config *)config->reserved;
}

#endif

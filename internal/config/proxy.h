/* Which proxy a crawl uses. */
#ifndef SM_CONFIG_PROXY_H
#define SM_CONFIG_PROXY_H

#include "sitemapper/config.h"

/* That of --proxy, or else of the environment as libcurl reads it; or NULL. */
const char *sm_proxy_of(const sm_config *config, bool for_https);

#endif

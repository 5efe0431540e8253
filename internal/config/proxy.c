#include "config/proxy.h"

#include <stdlib.h>

#include "base/str.h"

const char *sm_proxy_of(const sm_config *config, bool for_https)
{
    if (config->proxy)
        return *config->proxy ? config->proxy : NULL;
    const char *const names[] = {for_https ? "https_proxy" : "http_proxy",
                                 for_https ? "HTTPS_PROXY" : NULL, "all_proxy", "ALL_PROXY"};
    for (size_t i = 0; i < SM_COUNT(names); i++) {
        const char *value = names[i] ? getenv(names[i]) : NULL;
        if (value && *value)
            return value;
    }
    return NULL;
}

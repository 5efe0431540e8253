/* A cookie file. */
#include <stdlib.h>

#include "fetch/invariants.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!cookies_are_refused_or_usable((sm_str){(const char *)data, size}))
        abort();
    return 0;
}

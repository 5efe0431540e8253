/* A download's manifest, and with it the paths that URLs get. */
#include <stdlib.h>

#include "download/round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!is_refused_or_stable((sm_str){(const char *)data, size}))
        abort();
    return 0;
}

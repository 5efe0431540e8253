/* A bucket's listing, and a Content-Disposition header. */
#include <stdlib.h>

#include "download/server_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str bytes = {(const char *)data, size};
    if (!names_a_safe_file(bytes) || !links_into_its_bucket(bytes))
        abort();
    return 0;
}

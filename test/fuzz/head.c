/* The head of a reply. */
#include <stdlib.h>

#include "fetch/invariants.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!head_reads_soundly((sm_str){(const char *)data, size}))
        abort();
    return 0;
}

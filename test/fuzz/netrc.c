/* A login that is found is always that of the name asked for. */
#include <stdlib.h>

#include "config/netrc.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_buf login = {0};
    if (sm_netrc_find((sm_str){(const char *)data, size}, SM_STR("h"), SM_STR("n"), &login) &&
        !sm_str_starts_with(sm_buf_str(&login), SM_STR("n:")))
        abort();
    sm_buf_deinit(&login);
    return 0;
}

/* A table of redirects is refused, or each of its rows has a line and a valid old URL. */
#include <stdlib.h>

#include "check/redirect_rows.h"
#include "config/private.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_config config;
    sm_status status = read_redirect_rows((sm_str){(const char *)data, size}, &config, NULL);
    for (size_t i = 0; status == SM_OK && i < sm_private(&config)->redirect_rows.count; i++) {
        sm_str row = sm_str_of(sm_private(&config)->redirect_rows.items[i]);
        uint64_t line;
        sm_url old;
        if (!sm_str_to_u64(sm_str_cut(&row, ' '), &line) || line > size ||
            !sm_url_split(sm_str_cut(&row, ' '), &old) || !row.ptr)
            abort();
    }
    sm_config_deinit(&config);
    return 0;
}

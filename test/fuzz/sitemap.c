/* However a sitemap is split, it gives the same entries and ends alike. */
#include <stdlib.h>

#include "sitemap/reading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str body = {(const char *)data, size};
    reading whole = read_in_pieces(NULL, body, size, 1);
    reading split = read_in_pieces("gzip", body, 0, 1 + size % 23);
    if (whole.error.status != split.error.status || whole.date_sum != split.date_sum ||
        !sm_str_equal(sm_buf_str(&whole.entries), sm_buf_str(&split.entries)))
        abort();
    sm_buf_deinit(&whole.entries);
    sm_buf_deinit(&split.entries);
    return 0;
}

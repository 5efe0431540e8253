/* Wherever the input goes around a password, no message or label shows that password. */
#include <stdlib.h>

#include "crawl/redis/address.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PASSWORD "Zq7Xw9Kj"

static void parse(const char *url)
{
    sm_arena arena = {0};
    sm_redis_address address;
    sm_error error;
    bool valid = sm_redis_address_parse(url, &arena, &address, &error) == SM_OK;
    if (strstr(valid ? address.label : error.message, PASSWORD))
        abort();
    if (valid && (!address.host[0] || address.port < 1 || address.port > UINT16_MAX))
        abort();
    sm_arena_deinit(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str input = {(const char *)data, size};
    if (memchr(data, '\0', size) || sm_str_contains(input, SM_STR(PASSWORD)))
        return 0;
    sm_buf url = {0};
    sm_buf_printf(&url, "redis://%.*s", SM_STR_ARG(input));
    parse(sm_buf_text(&url));

    sm_buf_reset(&url);
    sm_buf_printf(&url, "redis://%.*s:" PASSWORD "@%.*s", SM_STR_ARG(sm_str_take(input, size / 2)),
                  SM_STR_ARG(sm_str_drop(input, size / 2)));
    parse(sm_buf_text(&url));
    sm_buf_deinit(&url);
    return 0;
}

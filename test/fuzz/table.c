/* Whatever the file, each URL that a list yields is a valid one. */
#include <stdlib.h>

#include "config/groups.h"
#include "config/url_list.h"
#include "parse/url/url.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_config config;
    sm_config_init(&config);
    sm_option_binding room[SM_MAX_CONFIG_GROUPS];
    sm_options options = sm_config_options(&config, room);
    sm_slot slot = sm_slot_named(&options, SM_STR("urls"));
    sm_str text = {(const char *)data, size};
    bool read = sm_url_list_parse(slot, size % 2 ? "f.csv" : "f", text, NULL) == SM_OK;

    sm_arena arena = {0};
    sm_resolved url;
    for (size_t i = 0; read && i < config.start_urls.count; i++) {
        if (sm_url_from_user(config.start_urls.items[i], &arena, &url, NULL) != SM_OK)
            abort();
    }
    sm_arena_deinit(&arena);
    sm_config_deinit(&config);
    return 0;
}

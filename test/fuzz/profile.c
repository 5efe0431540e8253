/* Whatever a profile holds, it is refused, or its settings survive being stored and resumed. */
#include <stdlib.h>

#include "config/profile.h"
#include "config/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *answer(void *context, const char *question)
{
    (void)context;
    (void)question;
    return "name:secret";
}

static void store_and_resume(const sm_config *config)
{
    sm_buf json = {0};
    sm_settings_add_json(config, &json);
    yajl_val stored = yajl_tree_parse(sm_buf_text(&json), NULL, 0);
    sm_config resumed;
    sm_config_init(&resumed);
    resumed.ask_secret = answer;
    if (!stored || sm_settings_merge(&resumed, (sm_list){0}, stored, NULL) != SM_OK)
        abort();

    sm_buf before = {0};
    sm_buf after = {0};
    sm_settings_add_scope_json(config, &before);
    sm_settings_add_scope_json(&resumed, &after);
    if (!sm_str_equal(sm_buf_str(&before), sm_buf_str(&after)))
        abort();

    sm_buf_deinit(&after);
    sm_buf_deinit(&before);
    sm_config_deinit(&resumed);
    yajl_tree_free(stored);
    sm_buf_deinit(&json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_config config;
    sm_config_init(&config);
    /* Not the start group, whose "urls" would have the fuzzer open files. */
    const sm_option_binding bindings[] = {
        {&sm_folder_options, &config},   {&sm_scope_options, &config},
        {&sm_identity_options, &config}, {&sm_content_options, &config},
        {&sm_pace_options, &config},     {&sm_access_options, &config},
    };
    sm_options options = {&config, bindings, SM_COUNT(bindings)};
    if (sm_profile_parse(&options, "profile", (sm_str){(const char *)data, size}, NULL) == SM_OK)
        store_and_resume(&config);
    sm_config_deinit(&config);
    return 0;
}

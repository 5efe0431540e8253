#include "config/helpers.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "base/arena.h"
#include "config/groups.h"
#include "config/settings.h"

static const sm_option profile_rows[] = {
    {.name = "config", .arg = "FILE", .kind = SM_OPTION_PROFILE},
};
static const sm_option_group profile_options = SM_OPTION_GROUP("Profiles", profile_rows);

sm_status parse_line(sm_config *config, const char *line, sm_error *error)
{
    sm_arena arena = {0};
    const char *items[32];
    sm_list arguments = {items, 0};
    for (sm_str rest = sm_str_of(line); rest.ptr && *line;)
        items[arguments.count++] = sm_arena_copy(&arena, sm_str_cut(&rest, '|')).ptr;

    sm_config_init(config);
    sm_list profiles = {0};
    sm_option_binding bindings[SM_MAX_CONFIG_GROUPS + 1];
    sm_options options = sm_config_options(config, bindings);
    bindings[options.binding_count++] = (sm_option_binding){&profile_options, &profiles};

    sm_list operands;
    sm_status status = sm_options_parse(&options, arguments, &operands, error);
    sm_arena_deinit(&arena);
    return status;
}

void expect_settings(const sm_config *config, const char *want, const char *label)
{
    sm_buf json = {0};
    sm_settings_add_json(config, &json);
    for (size_t i = 0; i < json.len; i++) {
        if (json.data[i] == '"')
            json.data[i] = '\'';
    }
    cr_expect_str_eq(sm_buf_text(&json), want, "%s: got %s", label, sm_buf_text(&json));
    sm_buf_deinit(&json);
}

void expect_refusal(sm_status status, const sm_error *error, const char *part, const char *label)
{
    cr_expect_eq(status, SM_ERR_USAGE, "%s: status %d", label, status);
    if (status == SM_OK)
        return;
    cr_expect(strstr(error->message, part), "%s: said %s", label, error->message);
    cr_expect(!strstr(error->message, "hush"), "%s: said %s", label, error->message);
}

void write_file(const char *name, sm_str content)
{
    FILE *file = fopen(name, "wb");
    cr_assert(file);
    fwrite(content.ptr, 1, content.len, file);
    fclose(file);
}

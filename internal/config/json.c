/* Settings as JSON. */
#include <limits.h>
#include <unistd.h>

#include "base/json.h"
#include "config/groups.h"
#include "config/number.h"
#include "config/secret.h"
#include "config/settings.h"
#include "config/value.h"

static void add_text(const sm_option *option, const char *text, bool mark_secrets, sm_buf *out)
{
    SM_SCOPED(sm_buf) label = {0};
    char folder[PATH_MAX];
    /* Resuming may happen from another folder. */
    if ((option->flags & SM_OPTION_PATH) && text[0] != '/' && getcwd(folder, sizeof folder))
        sm_buf_printf(&label, "%s/", folder);

    bool marked = sm_secret_strip(option, sm_str_of(text), &label) && mark_secrets;
    sm_buf_add_text(out, marked ? "{\"secret\":" : "");
    sm_json_add_string(out, sm_buf_str(&label));
    sm_buf_add_text(out, marked ? "}" : "");
    out->failed |= label.failed;
}

void sm_setting_add_json(const sm_option *option, const sm_config *config, bool mark_secrets,
                         sm_buf *out)
{
    const void *field = sm_value_field(option, config);
    sm_list texts = sm_value_texts(option, field);
    if (option->kind == SM_OPTION_FLAG) {
        sm_buf_add_text(out, *(const bool *)field ? "true" : "false");
    } else if (sm_option_is_integer(option) || sm_option_is_real(option)) {
        sm_number_add(option, field, out);
    } else if (sm_option_is_list(option)) {
        sm_buf_add_char(out, '[');
        for (size_t i = 0; i < texts.count; i++) {
            sm_buf_add_text(out, i ? "," : "");
            add_text(option, texts.items[i], mark_secrets, out);
        }
        sm_buf_add_char(out, ']');
    } else if (texts.count) {
        add_text(option, texts.items[0], mark_secrets, out);
    } else {
        sm_buf_add_text(out, "null");
    }
}

static void add_object(const sm_config *config, bool scope_only, sm_buf *out)
{
    const char *separator = "";
    const sm_option *option = NULL;
    sm_buf_add_char(out, '{');
    for (size_t i = 0; (option = sm_config_option_at(i)); i++) {
        bool wanted =
            scope_only ? option->flags & SM_OPTION_SCOPE : !(option->flags & SM_OPTION_PER_RUN);
        if (!wanted || sm_value_is_default(option, config))
            continue;
        sm_buf_printf(out, "%s\"%s\":", separator, option->name);
        sm_setting_add_json(option, config, !scope_only, out);
        separator = ",";
    }
    sm_buf_add_char(out, '}');
}

void sm_settings_add_json(const sm_config *config, sm_buf *out)
{
    add_object(config, false, out);
}

void sm_settings_add_scope_json(const sm_config *config, sm_buf *out)
{
    add_object(config, true, out);
}

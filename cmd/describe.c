#include "describe.h"

#include "units.h"

void cli_add_option_usage(sm_buf *out, const sm_option *option)
{
    if (option->letter)
        sm_buf_printf(out, "-%c, ", option->letter);
    sm_buf_printf(out, "--%s", option->name);
    if (option->flags & SM_OPTION_BARE)
        sm_buf_printf(out, "[=%s]", option->arg);
    else if (option->arg)
        sm_buf_printf(out, " %s", option->arg);
}

void cli_add_option_choices(sm_buf *out, const sm_option *option, const char *separator)
{
    const char *choice = NULL;
    for (size_t i = 0; (choice = option->choice(i)); i++)
        sm_buf_printf(out, "%s%s", i ? separator : "", choice);
}

/* Nothing where the default is off, none or unlimited. */
static void add_default(sm_buf *out, const sm_option *option, const void *field)
{
    switch (option->kind) {
    case SM_OPTION_COUNT:
    case SM_OPTION_LIMIT:
        if (*(const int64_t *)field > 0)
            sm_buf_add_u64(out, *(const int64_t *)field);
        break;
    case SM_OPTION_SIZE:
        if (*(const int64_t *)field > 0)
            sm_buf_add_text(out, cli_size(*(const int64_t *)field).text);
        break;
    case SM_OPTION_NUMBER:
    case SM_OPTION_SECONDS:
        if (*(const double *)field > 0)
            sm_buf_printf(out, "%g", *(const double *)field);
        break;
    case SM_OPTION_TEXT:
        sm_buf_add(out, sm_str_of(*(const char *const *)field));
        break;
    default:
        break;
    }
}

void cli_add_option_meaning(sm_buf *out, const sm_option *option, const void *target)
{
    sm_buf_add_text(out, option->help);
    if (option->choice) {
        sm_buf_add_text(out, ": ");
        cli_add_option_choices(out, option, ", ");
    }
    SM_SCOPED(sm_buf) usual = {0};
    add_default(&usual, option, (const char *)target + option->offset);
    if (usual.len)
        sm_buf_printf(out, " (default: %s)", sm_buf_text(&usual));
}

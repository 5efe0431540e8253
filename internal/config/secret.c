#include "config/secret.h"

#include "base/credentials.h"
#include "parse/url/percent.h"

/* The length of "scheme://", or of what a browser takes for it; 0 where it was left out. */
static size_t scheme_length(sm_str url)
{
    size_t len = sm_str_span(url, " \t\n\f\r");
    sm_str scheme = sm_str_trim(sm_str_take(url, len));
    sm_str rest = sm_str_drop(url, len);
    if (sm_str_starts_with(rest,
                           sm_str_is_one_of(scheme, "http https") ? SM_STR(":") : SM_STR("://")))
        len++;
    else if (scheme.len > 0 || !sm_str_starts_with(rest, SM_STR("//")))
        return 0;
    while (len < url.len && (url.ptr[len] == '/' || url.ptr[len] == '\\'))
        len++;
    return len;
}

bool sm_secret_strip(const sm_option *option, sm_str value, sm_buf *label)
{
    if (option->flags & SM_OPTION_SECRET)
        return true;
    if (option->flags & SM_OPTION_HEADER) {
        sm_buf_add(label, sm_str_cut(&value, ':'));
        return true;
    }
    size_t start = 0;
    size_t len = 0;
    if (option->flags & (SM_OPTION_URL | SM_OPTION_SERVER)) {
        start = scheme_length(value);
        len = sm_credentials_length(sm_str_drop(value, start), !(option->flags & SM_OPTION_SERVER));
    }
    sm_buf_add(label, sm_str_take(value, start));
    sm_buf_add(label, sm_str_drop(value, start + len));
    return len > 0;
}

void sm_secret_restore(const sm_option *option, sm_str label, sm_str secret, sm_buf *value)
{
    if (option->flags & (SM_OPTION_URL | SM_OPTION_SERVER)) {
        size_t start = scheme_length(label);
        sm_buf_add(value, sm_str_take(label, start));
        sm_percent_add(value, secret, ":");
        sm_buf_add_char(value, '@');
        sm_buf_add(value, sm_str_drop(label, start));
        return;
    }
    if (option->flags & SM_OPTION_HEADER)
        sm_buf_printf(value, "%.*s: ", SM_STR_ARG(label));
    sm_buf_add(value, secret);
}

void sm_secret_describe(const sm_option *option, sm_str label, sm_buf *out)
{
    if (option->flags & (SM_OPTION_URL | SM_OPTION_SERVER))
        sm_buf_printf(out, "NAME:PASSWORD for %.*s", SM_STR_ARG(label));
    else if (option->flags & SM_OPTION_HEADER)
        sm_buf_printf(out, "the value of the header %.*s", SM_STR_ARG(label));
    else
        sm_buf_printf(out, "the %s of --%s", option->arg, option->name);
}

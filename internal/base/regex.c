#include "base/regex.h"

#include "base/str.h"

sm_status sm_regex_compile(sm_str pattern, uint32_t flags, const char *option, pcre2_code **out,
                           sm_error *error)
{
    int code;
    size_t offset;
    *out = pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len, flags, &code, &offset, NULL);
    if (!*out) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(code, cause, sizeof cause);
        bool is_wildcard = sm_str_starts_with(pattern, SM_STR("*"));
        const char *advice = is_wildcard ? "; in a regular expression, any text is .*" : "";
        return sm_fail(error, SM_ERR_USAGE, "%s '%.*s': %s at offset %zu%s", option,
                       SM_STR_ARG(pattern), (const char *)cause, offset, advice);
    }
    /* Where there is no JIT, matching is interpreted. */
    pcre2_jit_compile(*out, PCRE2_JIT_COMPLETE);
    return SM_OK;
}

bool sm_regex_matches(const pcre2_code *code, sm_str text, pcre2_match_data *match)
{
    PCRE2_SPTR subject = (PCRE2_SPTR)text.ptr;
    int result = pcre2_match(code, subject, text.len, 0, 0, match, NULL);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = pcre2_match(code, subject, text.len, 0, PCRE2_NO_JIT, match, NULL);
    return result >= 0;
}

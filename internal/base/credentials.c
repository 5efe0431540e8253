#include "base/credentials.h"

static bool is_host_and_port(sm_str authority)
{
    uint64_t port = 0;
    if (sm_str_starts_with(authority, SM_STR("[")))
        return true;
    sm_str_cut(&authority, ':');
    return !authority.ptr || sm_str_to_u64(authority, &port);
}

size_t sm_credentials_length(sm_str rest, bool may_have_path)
{
    size_t end = 0;
    while (end < rest.len && !strchr("/\\?#", rest.ptr[end]))
        end++;
    const char *at = memrchr(rest.ptr, '@', end);
    /* A password with an unescaped '/', '?' or '#' spoils the URL, and is still a secret. */
    sm_str host = sm_str_between(at ? at + 1 : rest.ptr, rest.ptr + end);
    const char *last =
        may_have_path && is_host_and_port(host) ? at : memrchr(rest.ptr, '@', rest.len);
    return last ? (size_t)(last - rest.ptr) + 1 : 0;
}

void sm_credentials_hide(char *text)
{
    while ((text = strstr(text, "://"))) {
        text += strlen("://");
        sm_str word = {text, strcspn(text, " ")};
        size_t len = sm_credentials_length(word, true);
        if (len == 0)
            continue;
        const char *at = text + len - 1;
        size_t dots = len - 1 < 3 ? len - 1 : 3;
        memset(text, '.', dots);
        memmove(text + dots, at, strlen(at) + 1);
    }
}

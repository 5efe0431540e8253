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
    size_t end = sm_str_before(rest, "/\\?#").len;
    const char *at = memrchr(rest.ptr, '@', end);
    /* A password with an unescaped '/', '?' or '#' makes the URL invalid, and is still a secret. */
    sm_str host = sm_str_between(at ? at + 1 : rest.ptr, rest.ptr + end);
    bool is_valid = may_have_path && (host.len || !at) && is_host_and_port(host);
    const char *last = is_valid ? at : memrchr(rest.ptr, '@', rest.len);
    return last ? (size_t)(last - rest.ptr) + 1 : 0;
}

static void hide_at(char *authority)
{
    size_t len = sm_credentials_length((sm_str){authority, strcspn(authority, " ")}, true);
    if (len == 0)
        return;
    const char *at = authority + len - 1;
    size_t dots = SM_MIN(len - 1, strlen("..."));
    memset(authority, '.', dots);
    memmove(authority + dots, at, strlen(at) + 1);
}

/* "name:" may begin a URL that lacks its scheme. A selector or a pattern has brackets. */
static bool starts_with_name(const char *word)
{
    const char *end = word + strcspn(word, " :/[(='");
    return *end == ':' && strncmp(end, "://", strlen("://")) != 0;
}

void sm_credentials_hide(char *text)
{
    for (char *at = text; *at; at++) {
        sm_str before = sm_str_between(text, at);
        bool starts_word =
            before.len == 0 || strchr(" '=", at[-1]) || sm_str_ends_with(before, SM_STR("//"));
        if (sm_str_ends_with(before, SM_STR("://")) || (starts_word && starts_with_name(at)))
            hide_at(at);
    }
}

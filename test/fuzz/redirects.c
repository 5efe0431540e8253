/* The first line is a URL, and the rest a _redirects file. */
#include <stdlib.h>

#include "parse/redirects/redirects.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str text = {(const char *)data, size};
    sm_arena arena = {0};
    sm_buf to = {0};
    sm_url site;
    sm_resolved asked;
    sm_url_split(SM_STR("https://site.test/"), &site);
    if (sm_url_resolve(sm_str_cut(&text, '\n'), &site, NULL, &arena, &asked) == SM_URL_HTTP) {
        sm_redirect_rules rules = sm_redirect_rules_parse(text, &site, &arena);
        const sm_redirect_rule *rule = sm_redirect_rules_apply(&rules, &asked.url, &to);
        if (rule ? rule->status < 200 || rule->status > 599 || !to.len : to.len != 0)
            abort();
    }
    sm_buf_deinit(&to);
    sm_arena_deinit(&arena);
    return 0;
}

#include <criterion/criterion.h>

#include "base/buf.h"
#include "parse/json/urls.h"

static const char manifest[] =
    "{\"name\": \"src\", \"src\": \"no\", \"url\": \"no\",\n"
    " \"icons\": [{\"src\": \"a\\/b.png\", \"type\": \"image/png\"}, \"no\", {\"src\": 1}],\n"
    " \"related_applications\": [{\"url\": \"no\", \"start_url\": \"no\"}],\n"
    " \"shortcuts\": [{\"icons\": [{\"src\": \"c\"}], \"url\": \"d\"}],\n"
    " \"screenshots\": [{\"src\": \"e\"}], \"start_url\": \"f\"}";

static const char import_map[] =
    "{\"imports\": {\"a\": \"/a.js\", \"lib/\": \"/no/\", \"blocked\": null},\n"
    " \"scopes\": {\"/no/\": {\"a\": \"./b.js\"}}, \"integrity\": {\"/a.js\": \"no\"},\n"
    " \"other\": \"no\"}";

static void note(void *found, sm_str url, uint32_t line, sm_resource expects)
{
    sm_buf_printf(found, "%u %s %.*s|", line, sm_resource_name(expects), SM_STR_ARG(url));
}

static void expect_beginnings(sm_json_document kind, sm_str json, const char *urls)
{
    sm_buf found = {0};
    for (size_t len = 0; len <= json.len; len++) {
        sm_buf_reset(&found);
        cr_assert(sm_json_find_urls(kind, sm_str_take(json, len), note, &found));
        cr_assert(sm_str_starts_with(sm_str_of(urls), sm_buf_str(&found)), "%s", found.data);
    }
    cr_expect_str_eq(sm_buf_text(&found), urls);
    sm_buf_deinit(&found);
}

Test(json_urls, every_beginning_gives_a_beginning_of_the_urls)
{
    expect_beginnings(SM_JSON_WEB_MANIFEST, sm_str_of(manifest),
                      "2 image a/b.png|4 image c|4 any d|5 image e|5 any f|");
    expect_beginnings(SM_JSON_IMPORT_MAP, sm_str_of(import_map), "1 script /a.js|2 script ./b.js|");
}

#include <criterion/criterion.h>

#include "base/buf.h"
#include "parse/web_manifest/web_manifest.h"

static const char manifest[] =
    "{\"name\": \"src\", \"src\": \"no\", \"url\": \"no\",\n"
    " \"icons\": [{\"src\": \"a\\/b.png\", \"type\": \"image/png\"}, \"no\", {\"src\": 1}],\n"
    " \"related_applications\": [{\"url\": \"no\", \"start_url\": \"no\"}],\n"
    " \"shortcuts\": [{\"icons\": [{\"src\": \"c\"}], \"url\": \"d\"}],\n"
    " \"screenshots\": [{\"src\": \"e\"}], \"start_url\": \"f\"}";
static const char urls[] = "2 image a/b.png|4 image c|4 any d|5 image e|5 any f|";

static void note(void *found, sm_str url, uint32_t line, sm_resource expects)
{
    sm_buf_printf(found, "%u %s %.*s|", line, sm_resource_name(expects), SM_STR_ARG(url));
}

Test(web_manifest, every_beginning_gives_a_beginning_of_the_urls)
{
    sm_buf found = {0};
    for (size_t len = 0; len < sizeof manifest; len++) {
        sm_buf_reset(&found);
        cr_assert(sm_web_manifest_read((sm_str){manifest, len}, note, &found));
        cr_assert(sm_str_starts_with(sm_str_of(urls), sm_buf_str(&found)), "%s", found.data);
    }
    cr_expect_str_eq(sm_buf_text(&found), urls);
    sm_buf_deinit(&found);
}

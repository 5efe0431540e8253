#include <criterion/criterion.h>

#include "crawl/traps/families.h"
#include "crawl/traps/seen.h"

static sm_family_node *family_of(sm_families *families, const char *text)
{
    sm_url url;
    cr_assert(sm_url_split(sm_str_of(text), &url));
    return sm_families_find(families, &url);
}

Test(families, have_patterns)
{
    static const char *const rows[][2] = {
        {"http://a/", "http://a/"},
        {"http://a/about", "http://a/*"},
        {"http://a/blog/hello/", "http://a/blog/*"},
        {"http://a/2020/01/hello/?replytocom=5", "http://a/*/*/*?replytocom"},
        {"http://a/w.php?title=A&oldid=7&title=B", "http://a/w.php?oldid&title"},
        {"http://a/?p=x;a=log;", "http://a/?a&p"},
        {"http://a/caf%C3%A9/1/2/3/4/5/6/7", "http://a/caf%C3%A9/*/*/*/*/**"},
        {"http://a/v2/x?12345", "http://a/*/*?*"},
        {"http://a/s?", "http://a/s?**"},
        {"http://a/s?a=&b=&c=&d=&e=&f=&g=&h=&i=", "http://a/s?**"},
    };
    sm_families families = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_str_eq(family_of(&families, rows[i][0])->pattern.ptr, rows[i][1]);
    sm_families_deinit(&families);
}

Test(families, are_bounded)
{
    sm_families families = {0};
    for (int i = 0; i < 50000; i++) {
        sm_buf url = {0};
        sm_buf_printf(&url, "http://h%d/%c%c/x?%c=1", i / 500, 'a' + i % 26, 'a' + i % 23,
                      'a' + i % 19);
        family_of(&families, sm_buf_text(&url));
        sm_buf_deinit(&url);
    }
    cr_expect_eq(HASH_COUNT(families.table), 8192);
    sm_families_deinit(&families);
}

Test(seen, keeps_all_below_its_limit_and_the_newest_above)
{
    sm_seen seen = {.limit_bytes = 1 << 18};
    size_t known[2] = {0};
    for (uint64_t i = 0; i < 200000; i++) {
        sm_seen_add(&seen, sm_hash_pair(1, i));
        for (uint64_t j = 0; i == 9999 && j < 20000; j++)
            known[j / 10000] += sm_seen_has(&seen, sm_hash_pair(1, j));
    }
    cr_expect(known[0] == 10000 && known[1] == 0, "%zu, %zu", known[0], known[1]);
    cr_expect_eq(seen.bucket_count * 64, seen.limit_bytes);
    cr_expect(sm_seen_has(&seen, sm_hash_pair(1, 199000)));
    cr_expect_not(sm_seen_has(&seen, sm_hash_pair(1, 0)));
    sm_seen_deinit(&seen);
}

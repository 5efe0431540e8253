#include <criterion/criterion.h>
#include <stdlib.h>

#include "crawl/redis/address.h"

static void forget_passwords(void)
{
    unsetenv("SITEMAPPER_REDIS_PASSWORD");
    unsetenv("REDISCLI_AUTH");
}

TestSuite(address, .init = forget_passwords);

static sm_str describe(const char *url, sm_buf *out)
{
    sm_arena arena = {0};
    sm_redis_address address;
    sm_buf_reset(out);
    if (sm_redis_address_parse(url, &arena, &address, NULL) == SM_OK)
        sm_buf_printf(out, "%.*s|%.*s|%s|%d|%d", SM_STR_ARG(address.user),
                      SM_STR_ARG(address.password), address.host, address.port,
                      (int)address.database);
    sm_arena_deinit(&arena);
    return sm_buf_str(out);
}

Test(address, reads_each_part)
{
    static const struct {
        const char *url;
        const char *parts; /* empty if it is refused */
    } rows[] = {
        {"redis://db.test", "||db.test|6379|0"},
        {"REDIS://db.test:7000/", "||db.test|7000|0"},
        {"redis://[::1]:7000/12", "||::1|7000|12"},
        {"redis://[::1]", "||::1|6379|0"},
        {"redis://:p%40ss@db.test/1", "|p@ss|db.test|6379|1"},
        {"redis://me:a/b@c:#?@db.test", "me|a/b@c:#?|db.test|6379|0"},
        {"redis://word@db.test", "|word|db.test|6379|0"},
        {"", ""},
        {"db.test", ""},
        {"rediss://db.test", ""},
        {"http://db.test", ""},
        {"redis://", ""},
        {"redis://me:secret", ""},
        {"redis://db.test:0", ""},
        {"redis://db.test:65536", ""},
        {"redis://db.test/one", ""},
        {"redis://db.test/0?password=x", ""},
        {"redis://[::1", ""},
        {"redis://[::1]x", ""},
    };
    sm_buf parts = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect(sm_str_equal(describe(rows[i].url, &parts), sm_str_of(rows[i].parts)), "%s: %s",
                  rows[i].url, sm_buf_text(&parts));
    sm_buf_deinit(&parts);
}

Test(address, takes_a_missing_password_from_the_environment)
{
    sm_buf parts = {0};
    setenv("REDISCLI_AUTH", "second", 1);
    cr_expect(sm_str_equal(describe("redis://h", &parts), SM_STR("|second|h|6379|0")));
    setenv("SITEMAPPER_REDIS_PASSWORD", "first", 1);
    cr_expect(sm_str_equal(describe("redis://me@h", &parts), SM_STR("me|first|h|6379|0")));
    cr_expect(sm_str_equal(describe("redis://:own@h", &parts), SM_STR("|own|h|6379|0")));
    sm_buf_deinit(&parts);
}

Test(address, shows_no_password_whatever_surrounds_it)
{
    static const char noise[] = ":/@[]%?#1a.";
    unsigned seed = 8;
    sm_buf url = {0};
    for (int round = 0; round < 20000; round++) {
        sm_buf_reset(&url);
        sm_buf_add_text(&url, "redis://");
        for (int piece = 0; piece < 3; piece++) {
            for (int count = rand_r(&seed) % 4; count; count--)
                sm_buf_add_char(&url, noise[(size_t)rand_r(&seed) % strlen(noise)]);
            sm_buf_add_text(&url, (const char *[]){":SECRET", "@", ""}[piece]);
        }
        sm_arena arena = {0};
        sm_redis_address address;
        sm_error error;
        bool valid = sm_redis_address_parse(sm_buf_text(&url), &arena, &address, &error) == SM_OK;
        if (strstr(valid ? address.label : error.message, "SECRET"))
            cr_expect_fail("%s", sm_buf_text(&url));
        sm_arena_deinit(&arena);
    }
    sm_buf_deinit(&url);
}

Test(address, names_a_crawl_after_its_start_urls_in_any_order)
{
    const char *urls[] = {"https://b.test/", "http://[::1]/", "https://b.test/", "https://c.test/"};
    sm_buf names[3] = {0};
    for (size_t i = 0; i < SM_COUNT(names); i++) {
        cr_assert_eq(sm_redis_add_name(NULL, (sm_list){urls + i, 2}, &names[i], NULL), SM_OK);
        cr_expect(sm_redis_is_name(sm_buf_str(&names[i])));
    }
    cr_expect_str_eq(sm_buf_text(&names[0]), sm_buf_text(&names[1]));
    cr_expect(sm_str_starts_with(sm_buf_str(&names[2]), SM_STR("b.test-")));
    for (size_t i = 0; i < SM_COUNT(names); i++)
        sm_buf_deinit(&names[i]);
}

Test(address, refuses_names_that_would_match_other_keys)
{
    const char *rows[] = {"", "*", "a}b", "a:b", "a b", "[a]", "a\"b"};
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_eq(sm_redis_add_name(rows[i], (sm_list){0}, &(sm_buf){0}, NULL), SM_ERR_USAGE,
                     "%s", rows[i]);
}

#include <criterion/criterion.h>

#include "net/render/cache.h"
#include "net/render/devtools.h"
#include "net/render/reply.h"

static void note_message(void *notes, yajl_val message)
{
    sm_buf_printf(notes, "%.*s;", SM_STR_ARG(sm_json_text(message, "a.b")));
}

Test(devtools, reads_messages_cut_anywhere_and_drops_bad_and_long_ones)
{
    sm_str stream = SM_STR("{\"a\":{\"b\":\"one\"}}\0\0{\"a\":1}\0"
                           "{\"a\":{\"b\":\"a message that is too long\"}}\0"
                           "{\"a\":{\"b\":\"\\u00e9\"}}\0{\"a\":");
    for (size_t cut = 0; cut <= stream.len; cut++) {
        sm_devtools devtools = {.max_message_bytes = 24};
        sm_buf notes = {0};
        sm_devtools_feed(&devtools, sm_str_take(stream, cut), note_message, &notes);
        sm_devtools_feed(&devtools, sm_str_drop(stream, cut), note_message, &notes);
        cr_expect_str_eq(sm_buf_text(&notes), "one;;é;", "cut at %zu", cut);
        sm_buf_deinit(&notes);
        sm_devtools_reset(&devtools);
    }
}

Test(devtools, drops_a_message_that_is_nested_too_deeply_to_free)
{
    sm_devtools devtools = {.max_message_bytes = SIZE_MAX};
    sm_buf stream = {0}, notes = {0};
    for (int i = 0; i < 2000000; i++)
        sm_buf_add_char(&stream, i < 1000000 ? '[' : ']');
    sm_buf_add(&stream, SM_STR("\0{\"a\":{\"b\":\"next\"}}\0"));
    sm_devtools_feed(&devtools, sm_buf_str(&stream), note_message, &notes);
    cr_expect_str_eq(sm_buf_text(&notes), "next;");
    sm_buf_deinit(&stream);
    sm_buf_deinit(&notes);
    sm_devtools_reset(&devtools);
}

Test(reply, may_be_reused_only_as_its_headers_allow)
{
    static const struct {
        const char *headers;
        int64_t lifetime_s;
    } rows[] = {
        {"", 0},
        {"HTTP/1.1 200 OK\r\ncache-control: public, MAX-AGE=60\r\n", 60},
        {"Cache-Control: max-age=60\nVary: Accept-Encoding, Origin", 60},
        {"Cache-Control: max-age=60\nVary: Authorization", 0},
        {"Cache-Control: max-age=60\nCache-Control: no-cache", 0},
        {"Cache-Control: no-store,max-age=60", 0},
        {"Cache-Control: max-age=-1", 0},
        {"Cache-Control: max-age=99999999999", INT32_MAX},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_render_reply reply = {200, sm_str_of(rows[i].headers), SM_STR("")};
        cr_expect_eq(sm_reply_lifetime_s(&reply), rows[i].lifetime_s, "%s", rows[i].headers);
    }
}

Test(reply, reaches_the_browser_without_the_headers_of_its_transfer)
{
    sm_render_reply reply = {404,
                             SM_STR("Content-Encoding: br\r\nRefresh: 0\r\nA:  \xff\r\nbad\r\n"),
                             SM_STR("a\0b\xfe")};
    sm_buf json = {0};
    sm_buf_add_char(&json, '{');
    sm_reply_encode(&reply, false, &json);
    sm_buf_add_char(&json, '}');
    yajl_val tree = yajl_tree_parse(sm_buf_text(&json), NULL, 0);
    sm_buf bytes = {0};
    sm_base64_decode(sm_json_text(tree, "binaryResponseHeaders"), &bytes);
    sm_base64_decode(sm_json_text(tree, "body"), &bytes);
    cr_expect(sm_str_equal(sm_buf_str(&bytes), SM_STR("Cache-Control: no-cache\0A: \xff"
                                                      "a\0b\xfe")));
    yajl_tree_free(tree);
    sm_buf_deinit(&bytes);
    sm_buf_deinit(&json);
}

static void keep(sm_resource_cache *cache, sm_str key, size_t bytes, int64_t expires_us)
{
    sm_resource_entry *entry = sm_resource_cache_add(cache, key);
    sm_buf_push(&entry->outcome, bytes);
    entry->expires_us = expires_us;
    sm_resource_cache_settle(cache, entry);
}

Test(resource_cache, stays_within_its_limit_by_dropping_what_was_used_least_recently)
{
    sm_resource_cache cache = {.max_bytes = 1 << 20};
    keep(&cache, SM_STR("app"), 100000, INT64_MAX);
    for (int i = 0; i < 100; i++) {
        keep(&cache, (sm_str){(const char *)&i, sizeof i}, 100000, INT64_MAX);
        cr_assert(sm_resource_cache_find(&cache, SM_STR("app"), 0));
        cr_assert_leq(cache.bytes, cache.max_bytes);
    }
    cr_expect_not(
        sm_resource_cache_find(&cache, (sm_str){(const char *)&(int){0}, sizeof(int)}, 0));
    keep(&cache, SM_STR("huge"), 2 << 20, INT64_MAX);
    cr_expect_not(sm_resource_cache_find(&cache, SM_STR("huge"), 0));
    keep(&cache, SM_STR("data"), 1, 10);
    cr_expect(sm_resource_cache_find(&cache, SM_STR("data"), 9));
    cr_expect_not(sm_resource_cache_find(&cache, SM_STR("data"), 10));
    sm_resource_cache_deinit(&cache);
}

#include <criterion/criterion.h>
#include <stdlib.h>
#include <time.h>

#include "decode/streaming.h"
#include "support/pack.h"

#define PAGE SM_STR("<title>A page</title><a href=/a>a</a><a href=/b>b</a><a href=/c>c</a>")

enum {
    LIMIT = 1 << 20
};

static const struct {
    const char *label;
    const char *steps;
} codings[] = {
    {"gzip", "g"}, {"deflate", "z"}, {"deflate", "r"},
    {"br", "b"},   {"zstd", "s"},    {"gzip, br", "gb"},
};

static sm_arena arena;
static sm_decoder *decoder;
static sm_error error;

static void set_up(void)
{
    decoder = sm_decoder_new();
}

static void tear_down(void)
{
    sm_decoder_free(decoder);
    sm_arena_deinit(&arena);
}

TestSuite(decode, .init = set_up, .fini = tear_down);

/* Whole and in pieces of several sizes. `want` matters only with SM_OK. */
static void expect(const char *label, sm_str body, size_t limit, sm_status status, sm_str want)
{
    sm_str whole;
    cr_expect_eq(sm_decode(decoder, sm_str_of(label), body, limit, &whole, &error), status,
                 "%s, %zu bytes: %s", label, body.len, error.message);
    cr_expect(status != SM_OK || sm_str_equal(whole, want), "%s", label);

    for (size_t step = 1; step < 5000; step *= 7) {
        sm_buf streamed = {0};
        cr_expect_eq(decode_in_pieces(label, body, limit, step, &streamed), status, "%s", label);
        cr_expect(status != SM_OK || sm_str_equal(sm_buf_str(&streamed), want), "%s", label);
        cr_expect_leq(streamed.len, limit);
        sm_buf_deinit(&streamed);
    }
}

static sm_str join(sm_str a, sm_str b)
{
    char *room = sm_arena_alloc(&arena, a.len + b.len, 1);
    memcpy(mempcpy(room, a.ptr, a.len), b.ptr, b.len);
    return (sm_str){room, a.len + b.len};
}

Test(decode, reads_labels_as_servers_write_them)
{
    static const char *const rows[][2] = {
        {"", ""},
        {"identity", ""},
        {"UTF-8", ""},
        {"GZip", "g"},
        {"x-gzip", "g"},
        {" gzip\t", "g"},
        {"identity,, gzip, none", "g"},
        {"gzip,gzip", "gg"},
        {"deflate, BR, zstd, gzip", "zbsg"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        expect(rows[i][0], pack(&arena, rows[i][1], PAGE), LIMIT, SM_OK, PAGE);
    expect("gzip,gzip,gzip,gzip,gzip", pack(&arena, "ggggg", PAGE), LIMIT, SM_ERR_FORMAT, PAGE);
    cr_expect_str_eq(error.message, "the body has more than 4 content codings");
}

Test(decode, leaves_a_plain_body_where_it_is)
{
    sm_str body = PAGE;
    sm_str out;
    cr_assert_eq(sm_decode(decoder, SM_ABSENT, body, body.len, &out, NULL), SM_OK);
    cr_expect_eq(out.ptr, body.ptr);
    expect("", body, body.len - 1, SM_ERR_LIMIT, body);
}

Test(decode, takes_an_empty_body_under_any_label)
{
    for (size_t i = 0; i < SM_COUNT(codings); i++) {
        expect(codings[i].label, SM_ABSENT, LIMIT, SM_OK, SM_STR(""));
        expect(codings[i].label, pack(&arena, codings[i].steps, SM_STR("")), 99, SM_OK, SM_STR(""));
    }
}

Test(decode, joins_members)
{
    sm_str twice = join(PAGE, PAGE);
    sm_str gzip = pack(&arena, "g", PAGE);
    sm_str zstd = pack(&arena, "s", PAGE);
    expect("gzip", join(gzip, gzip), LIMIT, SM_OK, twice);
    expect("gzip", join(gzip, sm_str_take(gzip, 20)), LIMIT, SM_ERR_FORMAT, twice);
    expect("zstd", join(zstd, zstd), LIMIT, SM_OK, twice);
    expect("zstd", join(SM_STR("\x50\x2A\x4D\x18\1\0\0\0x"), zstd), LIMIT, SM_OK, PAGE);
}

Test(decode, is_not_stalled_by_a_million_members)
{
    sm_buf body = {0};
    for (int i = 0; i < 1000000; i++)
        sm_buf_add(&body, SM_STR("\x50\x2A\x4D\x18\0\0\0\0"));
    sm_buf_add(&body, pack(&arena, "s", PAGE));
    sm_str out;
    clock_t start = clock();
    cr_expect_eq(sm_decode(decoder, SM_STR("zstd"), sm_buf_str(&body), LIMIT, &out, NULL), SM_OK);
    cr_expect_lt(clock() - start, 2 * CLOCKS_PER_SEC);
    cr_expect(sm_str_equal(out, PAGE));
    sm_buf_deinit(&body);
}

Test(decode, ignores_padding_after_the_end)
{
    static const sm_str paddings[] = {SM_STR_INIT("\n"), SM_STR_INIT("\0\0\0\0\0\0\0\0"),
                                      SM_STR_INIT("<!-- served from cache -->")};
    for (size_t i = 0; i < SM_COUNT(codings); i++) {
        sm_str body = pack(&arena, codings[i].steps, PAGE);
        for (size_t j = 0; j < SM_COUNT(paddings); j++)
            expect(codings[i].label, join(body, paddings[j]), LIMIT, SM_OK, PAGE);
    }
}

Test(decode, refuses_a_body_cut_anywhere)
{
    for (size_t i = 0; i < SM_COUNT(codings); i++) {
        sm_str body = pack(&arena, codings[i].steps, PAGE);
        for (size_t len = 1; len < body.len; len++)
            expect(codings[i].label, sm_str_take(body, len), LIMIT, SM_ERR_FORMAT, PAGE);
    }
}

Test(decode, refuses_a_wrong_label)
{
    for (size_t i = 0; i < SM_COUNT(codings); i++) {
        expect(codings[i].label, PAGE, LIMIT, SM_ERR_FORMAT, PAGE);
        expect(codings[i].label, SM_STR("<!DOCTYPE html>"), LIMIT, SM_ERR_FORMAT, PAGE);
    }
    expect("gzip", pack(&arena, "b", PAGE), LIMIT, SM_ERR_FORMAT, PAGE);
    cr_expect_str_eq(error.message, "the body is labelled gzip but is not");
}

Test(decode, refuses_a_wrong_checksum_or_length)
{
    for (size_t from_end = 1; from_end <= 8; from_end++) {
        sm_str body = pack(&arena, "g", PAGE);
        ((char *)body.ptr)[body.len - from_end] ^= 1;
        expect("gzip", body, LIMIT, SM_ERR_FORMAT, PAGE);
    }
}

Test(decode, holds_to_the_limit_exactly)
{
    sm_str zeros = {sm_arena_alloc(&arena, LIMIT, 1), LIMIT};
    for (size_t i = 0; i < SM_COUNT(codings); i++) {
        sm_str body = pack(&arena, codings[i].steps, zeros);
        expect(codings[i].label, body, LIMIT, SM_OK, zeros);
        expect(codings[i].label, body, LIMIT - 1, SM_ERR_LIMIT, zeros);
    }
    sm_str hidden_in_padding = pack(&arena, "g", join(pack(&arena, "g", PAGE), zeros));
    expect("gzip, gzip", hidden_in_padding, LIMIT, SM_ERR_LIMIT, PAGE);
}

Test(decode, undoes_random_bodies)
{
    unsigned seed = 7;
    for (size_t round = 0; round < 10 * SM_COUNT(codings); round++) {
        size_t len = rand_r(&seed) % (2 << rand_r(&seed) % 17);
        int alphabet = 1 + rand_r(&seed) % 256;
        char *plain = sm_arena_alloc(&arena, len, 1);
        for (size_t i = 0; i < len; i++)
            plain[i] = (char)(rand_r(&seed) % alphabet);
        size_t which = round % SM_COUNT(codings);
        sm_str want = {plain, len};
        expect(codings[which].label, pack(&arena, codings[which].steps, want), LIMIT, SM_OK, want);
    }
}

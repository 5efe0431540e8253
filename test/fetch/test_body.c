#include <criterion/criterion.h>

#include "net/fetch/body.h"

enum {
    PIECE_BYTES = 100 << 10,
    POOL_BYTES = 1 << 20,
};

/* Piece N is filled with the byte N. */
static void add_pieces(sm_body *body, sm_body_pool *pool, size_t count, size_t expected)
{
    static char piece[PIECE_BYTES];
    while (count--) {
        memset(piece, (int)(body->size / PIECE_BYTES), sizeof piece);
        cr_assert_eq(sm_body_append(body, pool, (sm_str){piece, sizeof piece}, expected, NULL),
                     SM_OK);
    }
}

static void expect_pieces(sm_body *body, size_t count)
{
    sm_str bytes;
    cr_assert_eq(sm_body_view(body, &bytes, NULL), SM_OK);
    cr_assert_eq(bytes.len, count * PIECE_BYTES);
    size_t wrong = 0;
    for (size_t i = 0; i < bytes.len; i++)
        wrong += bytes.ptr[i] != (char)(i / PIECE_BYTES);
    cr_expect_eq(wrong, 0);
}

Test(body, goes_to_disk_only_when_the_pool_is_used_up)
{
    sm_body_pool pool = {POOL_BYTES, "/tmp"};
    sm_body large = {0};
    sm_body small = {0};
    sm_body late = {0};
    add_pieces(&large, &pool, 11, 0);
    add_pieces(&small, &pool, 1, 0);
    add_pieces(&late, &pool, 3, 0);
    cr_expect(!large.on_disk && !small.on_disk && late.on_disk);
    expect_pieces(&large, 11);
    expect_pieces(&late, 3);

    sm_body_deinit(&large, &pool);
    sm_body_deinit(&small, &pool);
    sm_body_deinit(&late, &pool);
    cr_expect_eq(pool.spare_bytes, POOL_BYTES);
}

Test(body, that_is_announced_as_too_large_takes_no_memory)
{
    sm_body_pool pool = {POOL_BYTES, "/tmp"};
    sm_body body = {0};
    add_pieces(&body, &pool, 2, (size_t)2 * POOL_BYTES);
    cr_expect(body.on_disk);
    cr_expect_eq(pool.spare_bytes, POOL_BYTES);
    expect_pieces(&body, 2);
    sm_body_deinit(&body, &pool);
}

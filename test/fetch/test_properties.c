#include <criterion/criterion.h>
#include <stdlib.h>

#include "fetch/invariants.h"

enum {
    MAX_PIECES = 24
};

static sm_str join_at_random(const char *const *pieces, size_t count, unsigned *seed, sm_buf *out)
{
    sm_buf_reset(out);
    for (int left = rand_r(seed) % MAX_PIECES; left > 0; left--)
        sm_buf_add_text(out, pieces[(size_t)rand_r(seed) % count]);
    return sm_buf_str(out);
}

Test(head, reads_soundly_whatever_it_says)
{
    // clang-format off
    static const char *const pieces[] = {
        "HTTP/1.1 206 \n", "HTTP/2 200\n", "HTTP/1.1 ", "\nContent-Type:", "\nContent-Length:",
        "\nContent-Range: bytes ", "\nETag:", "\nLast-Modified:", "\nRetry-After:", "\nLocation:",
        "\n ", "text/html", "; charset=", "\"", ",", "-", "/", "\r", "0", "5", "5-9/10", "W/",
        "99999999999999999999", "Tue, 14 Nov 2023 22:13:20 GMT",
    };
    // clang-format on
    unsigned seed = 1;
    sm_buf head = {0};
    for (int round = 0; round < 50000; round++) {
        sm_str text = join_at_random(pieces, SM_COUNT(pieces), &seed, &head);
        cr_assert(head_reads_soundly(text), "%s", sm_buf_text(&head));
    }
    sm_buf_deinit(&head);
}

Test(cookie_file, is_refused_or_usable)
{
    // clang-format off
    static const char *const pieces[] = {
        "\na.test\tTRUE\t/\tFALSE\t0\tname\t", "\n#HttpOnly_.a.test\tFALSE\t/\tTRUE\t", "\n# ",
        "\t", "\r\n", " ", "-1", "1", "1.5", "9999999999", "\tname\tvalue", "\uFEFF", "\xFF",
    };
    // clang-format on
    unsigned seed = 1;
    sm_buf file = {0};
    for (int round = 0; round < 3000; round++) {
        sm_str text = join_at_random(pieces, SM_COUNT(pieces), &seed, &file);
        cr_assert(cookies_are_refused_or_usable(text), "%s", sm_buf_text(&file));
    }
    sm_buf_deinit(&file);
}

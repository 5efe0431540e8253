#include <criterion/criterion.h>

#include "base/hash.h"
#include "base/id.h"
#include "store/save/name.h"

#define NO_ID "~00000000000000000000000000000000.html"

Test(name, is_readable)
{
    static const char *const rows[][2] = {
        {"https://a.test/", "https/a.test/index.html"},
        {"http://a.test:81/b/c.html", "http/a.test~81/b/c.html"},
        {"https://a.test/b", "https/a.test/b~.html"},
        {"https://a.test/index.html", "https/a.test/index.html~.html"},
        {"https://a.test/b.html/", "https/a.test/b.html~/index.html"},
        {"https://a.test/B", "https/a.test/B" NO_ID},
        {"https://a.test/p?id=1", "https/a.test/p_id=1" NO_ID},
        {"https://a.test/caf%C3%A9", "https/a.test/café" NO_ID},
        {"https://a.test/..%2F..%2Fx/%00%0A%FF", "https/a.test/_._.._x/___" NO_ID},
        {"https://a.test//.git/", "https/a.test/_/_git/index" NO_ID},
        {"http://[::1]/", "http/___1_/index" NO_ID},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_url url;
        sm_buf name = {0};
        cr_assert(sm_url_split(sm_str_of(rows[i][0]), &url));
        sm_save_name(&name, &url, &(sm_id){0});
        cr_expect_str_eq(sm_buf_text(&name), rows[i][1]);
        sm_buf_deinit(&name);
    }
}

typedef struct taken {
    sm_id id;
    UT_hash_handle hh;
} taken;

static void add_random_url(sm_buf *text, uint64_t *seed, size_t pieces)
{
    static const char *const parts[] = {"/", "/",   "a", "A",   "index", ".html", ".HTML",
                                        "~", "%2F", "_", "%61", "?",     "."};
    sm_buf_add_text(text, "https://a.test/");
    for (size_t i = 0; i < pieces; i++) {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        const char *part = parts[(*seed >> 33) % SM_COUNT(parts)];
        sm_buf_add_text(text, pieces > 100 && *part == '?' ? "/" : part);
    }
}

static void expect_sound(sm_str path)
{
    cr_assert_lt(path.len, 1000);
    while (path.ptr) {
        sm_str name = sm_str_cut(&path, '/');
        cr_assert(name.len && name.len < 255 && name.ptr[0] != '.');
        cr_assert_eq(sm_str_ends_with(name, SM_STR(".html")), !path.ptr);
    }
}

Test(name, is_never_shared_whatever_the_case)
{
    sm_arena arena = {0};
    sm_buf text = {0};
    taken *names = NULL;
    uint64_t seed = 7;
    for (size_t i = 0; i < 20000; i++) {
        sm_buf_reset(&text);
        add_random_url(&text, &seed, i % 100 ? i % 6 : 2000);
        sm_url url;
        taken *item = sm_arena_alloc(&arena, 1, sizeof *item);
        cr_assert(sm_url_split(sm_arena_copy(&arena, sm_buf_str(&text)), &url));
        item->id = sm_id_of(url.text);
        sm_buf_reset(&text);
        sm_save_name(&text, &url, &item->id);
        for (size_t at = 0; at < text.len; at++)
            text.data[at] = sm_to_lower(text.data[at]);
        sm_str name = sm_arena_copy(&arena, sm_buf_str(&text));
        expect_sound(name);

        taken *earlier;
        HASH_FIND(hh, names, name.ptr, name.len, earlier);
        if (earlier)
            cr_assert_arr_eq(&earlier->id, &item->id, sizeof item->id, "%s", name.ptr);
        else
            HASH_ADD_KEYPTR(hh, names, name.ptr, name.len, item);
    }
    HASH_CLEAR(hh, names);
    sm_buf_deinit(&text);
    sm_arena_deinit(&arena);
}

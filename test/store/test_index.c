#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "kit.h"
#include "store/index/index.h"

#define INDEX "data/.sitemapper-index"
#define PART  INDEX "/part"

STORE_SUITE(index);

typedef struct part {
    sm_buf arrays[2];
    sm_index index;
    bool was_built;
} part;

static sm_status open_nothing(void *context, sm_error *cause)
{
    (void)context, (void)cause;
    return SM_OK;
}

static sm_status build(void *context, const char *scratch_dir, sm_error *cause)
{
    (void)scratch_dir, (void)cause;
    part *self = context;
    sm_buf_add_text(&self->arrays[0], "first");
    sm_buf_add_text(&self->arrays[1], "second");
    self->was_built = true;
    return SM_OK;
}

static void open_part(part *self, const sm_index *base)
{
    sm_index_part description = {
        .name = base ? "derived" : "part",
        .arrays = {&self->arrays[0], &self->arrays[1]},
        .open = open_nothing,
        .build = build,
        .context = self,
    };
    static const char *const crawl_name = "data";
    expect_ok(base ? sm_index_derive(&self->index, base, &description, &error)
                   : sm_index_open(&self->index, (sm_list){&crawl_name, 1}, &description, &error));
    cr_assert(sm_str_equal(sm_buf_str(&self->arrays[0]), SM_STR("first")));
    cr_assert(sm_str_equal(sm_buf_str(&self->arrays[1]), SM_STR("second")));
}

/* Opens a part and one that is derived from it, and returns how many had to be built. */
static int count_builds(void)
{
    part parts[2] = {0};
    open_part(&parts[0], NULL);
    open_part(&parts[1], &parts[0].index);
    for (size_t i = 0; i < SM_COUNT(parts); i++) {
        sm_buf_deinit(&parts[i].arrays[0]);
        sm_buf_deinit(&parts[i].arrays[1]);
        sm_index_deinit(&parts[i].index);
    }
    return parts[0].was_built + parts[1].was_built;
}

Test(index, is_kept_until_the_crawl_changes)
{
    expect_ok(crawl("a b", SM_END_INTERRUPTED));
    cr_assert_eq(count_builds(), 2);
    cr_assert_eq(count_builds(), 0);
    cr_assert_eq(utimensat(AT_FDCWD, PART, NULL, 0), 0);
    cr_assert_eq(count_builds(), 0, "without its seal, a part goes by its checksum");
    expect_ok(resume("c"));
    cr_assert_eq(count_builds(), 2);
}

Test(index, is_built_again_after_any_damage)
{
    expect_ok(crawl("a b", SM_END_COMPLETE));
    count_builds();
    sm_buf bytes = {0};
    sm_buf_add(&bytes, contents(PART));
    for (size_t i = 0; i < bytes.len; i += 3) {
        bytes.data[i] ^= 0x40;
        put(PART, sm_buf_str(&bytes));
        bytes.data[i] ^= 0x40;
        count_builds();
        put(PART, sm_str_take(sm_buf_str(&bytes), i));
        put(INDEX "/draft", SM_STR("left by a kill"));
        cr_assert_eq(count_builds(), 1);
        cr_assert(!exists(INDEX "/draft"));
    }
    sm_buf_deinit(&bytes);
}

Test(index, needs_no_place_to_be_kept)
{
    expect_ok(crawl("a b", SM_END_COMPLETE));
    put(INDEX, SM_STR("in the way"));
    setenv("XDG_CACHE_HOME", "/dev/null/cache", 1);
    cr_assert_eq(count_builds(), 2);
    cr_assert_eq(count_builds(), 2);
}

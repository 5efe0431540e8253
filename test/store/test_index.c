#include <sys/stat.h>
#include <unistd.h>

#include "kit.h"
#include "store/index/lookup.h"

#define INDEX   "data/.sitemapper-index"
#define RECORDS INDEX "/records"

STORE_SUITE(index);

/* `want` is how many records there are. */
static void expect_record(const char *name, const char *scratch_dir, const char *url, uint32_t want)
{
    sm_lookup *lookup;
    sm_lookup_reader *reader;
    expect_ok(sm_lookup_open(name, scratch_dir, &lookup, &error));
    expect_ok(sm_lookup_reader_new(lookup, &reader, &error));
    cr_assert_eq(sm_lookup_count(lookup), want);
    cr_assert_eq(sm_lookup_find(lookup, SM_STR("absent")), SM_NO_RECORD);
    uint32_t number = sm_lookup_find(lookup, sm_str_of(url));
    cr_assert_neq(number, SM_NO_RECORD, "%s", url);
    for (int with_links = 0; with_links < 2; with_links++) {
        sm_page page;
        expect_ok(sm_lookup_read(reader, number, with_links, &page, &error));
        cr_assert(sm_str_equal(page.url, sm_str_of(url)));
        cr_assert_eq(page.status, 200);
    }
    sm_lookup_reader_free(reader);
    sm_lookup_free(lookup);
}

Test(index, finds_records_plain_and_compressed)
{
    sm_buf script = {0};
    for (int i = 0; i < 600; i++)
        sm_buf_printf(&script, "%sp%d", i ? " " : "", i);
    config.overwrite = true;
    for (int compress = 0; compress < 2; compress++) {
        config.compress = compress;
        expect_ok(crawl(sm_buf_text(&script), SM_END_COMPLETE));
        cr_assert(!exists(INDEX));
        expect_record("data", NULL, "p0", 600);
        expect_record("data", NULL, "p599", 600);
    }
    sm_buf_deinit(&script);
}

Test(index, reads_any_spelling_and_leaves_out_a_torn_line)
{
    put("pages", SM_STR("\uFEFF{\"status\":200,\r\n\"url\":\"a\"}\r\n\n"
                        "{\"url\":\"b\",\"status\":200}{\"url\":\"c\",\"status\":200}\n"
                        "{\"url\":\"a\",\"status\":404}\n{\"url\":\"d\",\"sta"));
    expect_record("pages", NULL, "a", 3);
    expect_record("pages", NULL, "b", 3);
    expect_record("pages", NULL, "c", 3);
}

Test(index, is_kept_until_the_crawl_changes)
{
    struct stat first;
    struct stat second;
    expect_ok(crawl("a b", SM_END_INTERRUPTED));
    expect_record("data", NULL, "b", 2);
    cr_assert_eq(link(RECORDS, "kept"), 0);
    expect_record("data", NULL, "a", 2);
    cr_assert(stat(RECORDS, &first) == 0 && stat("kept", &second) == 0);
    cr_assert_eq(first.st_ino, second.st_ino);
    expect_ok(resume("c"));
    expect_record("data", NULL, "c", 3);
}

Test(index, is_built_again_after_any_damage)
{
    expect_ok(crawl("a b", SM_END_COMPLETE));
    expect_record("data", NULL, "b", 2);
    sm_buf bytes = {0};
    sm_buf_add(&bytes, contents(RECORDS));
    for (size_t i = 0; i < bytes.len; i += 7) {
        bytes.data[i] ^= 0x40;
        put(RECORDS, sm_buf_str(&bytes));
        bytes.data[i] ^= 0x40;
        expect_record("data", NULL, "b", 2);
        put(RECORDS, sm_str_take(sm_buf_str(&bytes), i));
        put(INDEX "/draft", SM_STR("left by a kill"));
        expect_record("data", NULL, "a", 2);
        cr_assert(!exists(INDEX "/draft"));
    }
    sm_buf_deinit(&bytes);
}

Test(index, needs_no_place_in_the_folder)
{
    expect_ok(crawl("a b", SM_END_COMPLETE));
    expect_record("data", ".", "a", 2);
    cr_assert(!exists(INDEX));
    put(INDEX, SM_STR("in the way"));
    expect_record("data", NULL, "a", 2);
    expect_record("data", "no such folder", "a", 2);
}

#include "kit.h"
#include "store/index/page_lookup.h"

STORE_SUITE(page_lookup);

/* `count` is how many records there are. Every page must outlast the reading of the others. */
static void expect_records(const char *name, const char *const urls[3], uint32_t count)
{
    sm_page_lookup *lookup;
    sm_page_lookup_reader *reader;
    sm_arena arena = {0};
    sm_page pages[3];
    expect_ok(sm_page_lookup_open(name, ".", &lookup, &error));
    expect_ok(sm_page_lookup_reader_new(&reader, &error));
    cr_assert_eq(sm_page_lookup_count(lookup), count);
    cr_assert_eq(sm_page_lookup_find(lookup, SM_STR("absent")), SM_NO_RECORD);
    for (size_t i = 0; i < SM_COUNT(pages); i++) {
        uint32_t number = sm_page_lookup_find(lookup, sm_str_of(urls[i]));
        cr_assert_neq(number, SM_NO_RECORD, "%s", urls[i]);
        expect_ok(sm_page_lookup_read(lookup, reader, number, &arena, &pages[i], &error));
    }
    sm_page_lookup_reader_free(reader);
    sm_page_lookup_free(lookup);
    for (size_t i = 0; i < SM_COUNT(pages); i++) {
        cr_assert(sm_str_equal(pages[i].url, sm_str_of(urls[i])));
        cr_assert_eq(pages[i].status, 200);
    }
    sm_arena_deinit(&arena);
}

Test(page_lookup, finds_records_plain_and_compressed)
{
    sm_buf script = {0};
    for (int i = 0; i < 600; i++)
        sm_buf_printf(&script, "%sp%d", i ? " " : "", i);
    config.overwrite = true;
    for (int compress = 0; compress < 2; compress++) {
        config.compress = compress;
        expect_ok(crawl(sm_buf_text(&script), SM_END_COMPLETE));
        expect_records("data", (const char *[]){"p0", "p599", "p300"}, 600);
        cr_assert(!exists("data/.sitemapper-index"));
    }
    sm_buf_deinit(&script);
}

Test(page_lookup, reads_any_spelling_and_leaves_out_a_torn_line)
{
    put("pages", SM_STR("\uFEFF{\"status\":200,\r\n\"url\":\"a\"}\r\n\n"
                        "{\"url\":\"\\u0062\",\"status\":200}{\"url\":\"c\",\"status\":200}\n"
                        "{\"url\":\"a\",\"status\":404}\n{\"url\":\"d\",\"sta"));
    expect_records("pages", (const char *[]){"a", "b", "c"}, 3);
}

Test(page_lookup, reads_records_that_span_megabytes_more_than_once)
{
    sm_buf lines = {0};
    for (int url = 'a'; url <= 'c'; url++)
        sm_buf_printf(&lines, "{\"url\":\"%c\",\"status\":200%*s}\n", url, 3 << 20, "");
    put("pages", sm_buf_str(&lines));
    expect_records("pages", (const char *[]){"c", "a", "c"}, 3);
    sm_buf_deinit(&lines);
}

Test(page_lookup, names_a_record_that_was_changed_meanwhile)
{
    sm_page_lookup *lookup;
    sm_page_lookup_reader *reader;
    sm_arena arena = {0};
    put("pages", SM_STR("{\"url\":\"a\",\"status\":200}\n"));
    expect_ok(sm_page_lookup_open("pages", ".", &lookup, &error));
    expect_ok(sm_page_lookup_reader_new(&reader, &error));
    put("pages", SM_STR("{\"url\":\"b\",\"status\":200}\n"));
    cr_assert_eq(sm_page_lookup_read(lookup, reader, 0, &arena, &(sm_page){0}, &error),
                 SM_ERR_FORMAT);
    cr_assert_str_eq(error.message, "pages: record 1 is damaged, or has been changed");
    sm_page_lookup_reader_free(reader);
    sm_page_lookup_free(lookup);
    sm_arena_deinit(&arena);
}

#include <stdio.h>
#include <sys/stat.h>

#include "base/json.h"
#include "kit.h"

STORE_SUITE(replay);

Test(replay, counts_the_lines)
{
    expect_ok(crawl("a !b -c -d", SM_END_COMPLETE));
    run_shell("sed -i 's/\"errors\": 0/\"errors\": 9/' " METADATA);
    expect_ok(replay("data/"));
    cr_expect(stats.crawled == 2 && stats.errors == 1 && stats.skipped[SM_SKIP_TRAP] == 2);
    cr_expect_eq(stats.discovered, 4);
    cr_expect_eq(stats.ending, SM_END_COMPLETE);

    run_shell("sed -i 2d " PAGES);
    expect_ok(replay("data"));
    cr_expect_eq(stats.ending, SM_END_RUNNING);
}

Test(replay, ignores_torn_tails_and_changes_nothing)
{
    expect_ok(crawl("+s a -b", SM_END_INTERRUPTED));
    append(PAGES, SM_STR("{\"id\":\"x\",\"url\":\"htt"));
    append(SEEDS, SM_STR("\0\0\0"));
    append(SKIPPED, SM_STR("{\"url\0\0\0\"foundOn"));
    run_shell("cp -r data before");
    expect_ok(replay("data"));
    expect_played("+s a -b");
    run_shell("diff -r before data");
}

Test(replay, reads_files_that_went_through_other_tools)
{
    static const char *const filters[] = {
        "jq .", "jq -S -a --tab .",   "jq -j -c .", "sed 's/$/\\r\\n/'", "tr '\\n' '\\r'",
        "zstd", "sed '1s/^/\uFEFF/'", "head -c -1",
    };
    expect_ok(crawl("é !b c", SM_END_COMPLETE));
    cr_assert_eq(rename(PAGES, "original"), 0);
    for (size_t i = 0; i < SM_COUNT(filters); i++) {
        char command[128];
        snprintf(command, sizeof command, "%s <original >" PAGES, filters[i]);
        run_shell(command);
        expect_ok(replay("data"));
        expect_played("é !b c");
    }
}

Test(replay, streams_a_long_frame_and_misses_its_end)
{
    run_shell("seq 200000 | sed 's/.*/{\"url\":\"&\",\"status\":200}/' | zstd >long.zst");
    expect_ok(replay("long.zst"));
    cr_expect_eq(stats.crawled, 200000);
    run_shell("truncate -s -100 long.zst");
    expect_refusal(replay("long.zst"), SM_ERR_FORMAT, "cut short");
}

Test(replay, takes_a_pages_file_or_a_pipe_for_a_folder)
{
    expect_ok(crawl("a -b", SM_END_COMPLETE));
    expect_ok(replay(PAGES));
    expect_played("a -b");

    run_shell("cp " PAGES " data/copy.jsonl && mkfifo pipe && (cat " PAGES " >pipe &)");
    expect_ok(replay("pipe"));
    expect_played("a");
    expect_ok(replay("data/copy.jsonl"));
    expect_played("a");
    cr_expect_eq(stats.ending, SM_END_UNKNOWN);
}

Test(replay, says_what_is_no_crawl)
{
    static const struct {
        const char *setup;
        sm_status status;
        const char *words;
    } rows[] = {
        {"true", SM_ERR_USAGE, "no crawl folder or pages file named x"},
        {"mkdir x", SM_ERR_USAGE, "holds no crawl"},
        {"printf hello >x", SM_ERR_FORMAT, "x, line 1"},
        {"gzip <" PAGES " >x", SM_ERR_FORMAT, "gzip"},
        {"iconv -t UTF-16 <" PAGES " >x", SM_ERR_FORMAT, "UTF-16"},
        {"cp " SKIPPED " x", SM_ERR_FORMAT, "line 1: a record has no status"},
        {"ln -s /dev/zero x", SM_ERR_FORMAT, "not a regular file"},
        {"cp -r data x; rm x/pages.jsonl", SM_ERR_IO, "x/pages.jsonl is missing"},
        {"cp -r data x; echo [] >x/crawl.json", SM_ERR_FORMAT, "no formatVersion"},
        {"cp -r data x; sed -i 3s/,// x/crawl.json", SM_ERR_FORMAT, "x/crawl.json, line 4"},
        {"cp -r data x; printf '[%.0s' $(seq 99) >x/crawl.json", SM_ERR_FORMAT, "too deeply"},
        {"cp -r data x; jq '.startUrls = [1]' " METADATA " >x/crawl.json", SM_ERR_FORMAT,
         "strings"},
        {"cp -r data x; jq '.formatVersion = 2' " METADATA " >x/crawl.json", SM_ERR_FORMAT,
         "has formatVersion 2, and this sitemapper reads up to 1"},
    };
    expect_ok(crawl("a -b", SM_END_COMPLETE));
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        run_shell(rows[i].setup);
        expect_refusal(replay("x"), rows[i].status, rows[i].words);
        run_shell("rm -rf x");
    }
}

Test(replay, counts_each_url_of_several_folders_once)
{
    config.dir = "one";
    expect_ok(crawl("+a a b -c -d", SM_END_INTERRUPTED));
    config.dir = "two";
    config.compress = true;
    expect_ok(crawl("+a +e !b c -a -d", SM_END_COMPLETE));
    expect_ok(replay("one two"));
    expect_played("+a +e a b c -d");
    cr_expect(stats.crawled == 3 && stats.errors == 0 && stats.discovered == 4);
    cr_expect_eq(stats.ending, SM_END_COMPLETE, "one process saw the shared crawl to its end");

    config.dir = "other";
    config.depth = 1;
    expect_ok(crawl("z", SM_END_MAX_PAGES));
    expect_ok(replay("one other two"));
    cr_expect_eq(stats.ending, SM_END_MAX_PAGES);
}

static sm_status note_info(void *self, const sm_crawl_info *info, sm_error *unused)
{
    (void)unused;
    sm_buf_printf(self, "%s %u", info->start_urls.items[0], info->extras);
    return SM_OK;
}

static sm_status note_rules(void *self, void *local, const sm_page *page, sm_error *unused)
{
    (void)local, (void)unused;
    for (size_t i = 0; i < page->extracted_count; i++) {
        sm_buf_printf(self, " %.*s", SM_STR_ARG(page->extracted[i].name));
        sm_json_add_strings(self, page->extracted[i].values, page->extracted[i].value_count);
    }
    return SM_OK;
}

Test(replay, gives_every_page_the_rules_in_one_order)
{
    static const sm_writer_ops ops = {.start = note_info, .page = note_rules};
    mkdir("data", 0777);
    put(PAGES, SM_STR("{\"url\":\"u\",\"status\":200,\"foundOn\":\"v\","
                      "\"extracted\":{\"a\":[\"1\"],\"b\":[\"2\"]}}\n"
                      "{\"url\":\"v\",\"status\":200,\"extracted\":{\"b\":[\"3\"]}}\n"));
    expect_ok(replay_to("data", (sm_writer){&ops, &played}));
    expect_played("v 4 a[\"1\"] b[\"2\"] a[] b[\"3\"]");

    put(METADATA,
        SM_STR("\uFEFF{\"formatVersion\":1.0,\"startUrls\":[\"s\"],\r\n"
               "\"extraKeys\":[\"saved\",\"extracted\"],\"extractNames\":[\"b\",\"a\"]}"));
    sm_buf_reset(&played);
    expect_ok(replay_to("data", (sm_writer){&ops, &played}));
    expect_played("s 5 b[\"2\"] a[\"1\"] b[\"3\"] a[]");
}

static sm_status refuse_page(void *self, void *local, const sm_page *page, sm_error *cause)
{
    (void)self, (void)local, (void)page;
    return sm_fail(cause, SM_ERR_FORMAT, "the writer refuses");
}

static sm_status note_ending(void *self, const sm_stats *totals, sm_error *unused)
{
    (void)unused;
    *(sm_ending *)self = totals->ending;
    return SM_OK;
}

Test(replay, finishes_a_writer_that_failed)
{
    static const sm_writer_ops ops = {.page = refuse_page, .finish = note_ending};
    expect_ok(crawl("a", SM_END_COMPLETE));
    run_shell("truncate -s -1 " PAGES " && printf { >>" PAGES);
    sm_ending ending = SM_END_RUNNING;
    expect_refusal(replay_to("data", (sm_writer){&ops, &ending}), SM_ERR_FORMAT, "writer refuses");
    cr_expect_eq(ending, SM_END_FAILED);
}

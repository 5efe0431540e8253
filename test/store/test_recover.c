#include <stdio.h>
#include <sys/stat.h>

#include "kit.h"

STORE_SUITE(recover);

static const char zeros[5000];

Test(recover, plays_seeds_then_pages_and_forgets_skips)
{
    expect_ok(crawl("a +s -c !b", SM_END_INTERRUPTED));
    expect_ok(resume("c +t -d"));
    expect_played("+s a !b");
    expect_ok(replay("data"));
    expect_played("+s +t a !b c -d");
    cr_expect_eq(stats.ending, SM_END_COMPLETE);
}

Test(recover, needs_a_crawl)
{
    expect_refusal(resume("a"), SM_ERR_USAGE, "no crawl to resume in data");
    expect_refusal(sm_config_resume(&config, &error), SM_ERR_USAGE, "no crawl to resume in data");
    cr_expect_not(exists("data"));
}

Test(recover, takes_settings_from_the_folder)
{
    config.depth = 3;
    config.compress = true;
    expect_ok(crawl("a", SM_END_INTERRUPTED));
    sm_config later;
    sm_config_init(&later);
    later.dir = "data";
    expect_ok(sm_config_resume(&later, &error));
    cr_expect(later.depth == 3 && later.compress);
    cr_assert_eq(later.start_urls.count, 1);
    cr_expect_str_eq(later.start_urls.items[0], "https://site.test/");
    sm_config_deinit(&later);
}

/* Three runs add "a", "b" and "c"; the file is then cut at every byte, with and without zeros. */
static void cut_everywhere(const char *path, const char *mark)
{
    size_t ends[3];
    char word[8];
    for (size_t i = 0; i < SM_COUNT(ends); i++) {
        snprintf(word, sizeof word, "%s%c", mark, (int)('a' + i));
        expect_ok(i ? resume(word) : crawl(word, SM_END_INTERRUPTED));
        ends[i] = contents(path).len - !config.compress; /* a line needs no newline */
    }
    sm_str whole = contents(path);
    snprintf(word, sizeof word, "%sz", mark);
    sm_buf want = {0};
    for (size_t cut = 0; cut <= 2 * whole.len + 1; cut++) {
        size_t len = cut / 2;
        put(path, sm_str_take(whole, len));
        if (cut % 2) {
            append(path, (sm_str){zeros, sizeof zeros});
            while (len < whole.len && !whole.ptr[len])
                len++;
        }
        want.len = 0;
        for (size_t i = 0; i < SM_COUNT(ends) && ends[i] <= len; i++)
            sm_buf_printf(&want, "%s%c ", mark, (int)('a' + i));
        sm_buf_add_text(&want, word);

        expect_ok(resume(word));
        expect_ok(replay("data"));
        expect_played(sm_buf_text(&want));
        cr_assert(config.compress || !strstr(contents(path).ptr, "}{"));
    }
    sm_buf_deinit(&want);
}

Test(recover, repairs_pages_cut_at_any_byte)
{
    cut_everywhere(PAGES, "");
}

Test(recover, repairs_compressed_pages_cut_at_any_byte)
{
    config.compress = true;
    cut_everywhere(COMPRESSED, "");
}

Test(recover, repairs_seeds_cut_at_any_byte)
{
    cut_everywhere(SEEDS, "+");
}

Test(recover, leaves_every_file_alone_when_one_is_damaged)
{
    static const struct {
        const char *damage;
        const char *line;
    } rows[] = {
        {"sed -i '2s/status/st\"tus/' " PAGES, ", line 2"},
        {"sed -i '2s/\"title.*//' " PAGES, ", line 2"},
        {"sed -i '2s/\"links.*/\"links\":[/' " PAGES, ", line 2"},
        {"sed -i '2s/.*/\\x00\\x00\\x00/' " PAGES, ", line 2"},
        {"sed -i '3s/\"title.*//' " PAGES, ", line 3"},
        {"printf '{\"url\":5}' >>" PAGES, ", line 4"},
    };
    config.overwrite = true;
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        expect_ok(crawl("+s a !b c -d", SM_END_COMPLETE));
        append(SEEDS, SM_STR("{\"kind"));
        run_shell(rows[i].damage);
        run_shell("rm -rf before && cp -r data before");
        config.retry_failed = true;
        expect_refusal(resume("z"), SM_ERR_FORMAT, rows[i].line);
        config.retry_failed = false;
        run_shell("diff -r before data");
    }
}

Test(recover, takes_no_damaged_frame_for_a_torn_one)
{
    config.compress = true;
    expect_ok(crawl("a b", SM_END_INTERRUPTED));
    size_t begin = contents(COMPRESSED).len;
    expect_ok(resume("c"));
    size_t end = contents(COMPRESSED).len;
    expect_ok(resume("d"));

    sm_str whole = contents(COMPRESSED);
    for (size_t bit = 8 * begin; bit < 8 * end; bit++) {
        char changed = (char)(whole.ptr[bit / 8] ^ (1 << bit % 8));
        put(COMPRESSED, sm_str_take(whole, bit / 8));
        append(COMPRESSED, (sm_str){&changed, 1});
        append(COMPRESSED, sm_str_drop(whole, bit / 8 + 1));
        sm_status status = replay("data");
        if (status == SM_OK) /* a few bits of a frame mean nothing */
            expect_played("a b c d");
        else /* without the bit that announces it, the checksum reads as a bad fourth frame */
            expect_refusal(status, SM_ERR_FORMAT, bit == 8 * (begin + 4) + 2 ? "line 4" : "line 3");
    }
}

Test(recover, drops_the_failed_pages_to_retry_them)
{
    config.overwrite = true;
    for (int compress = 0; compress < 2; compress++) {
        config.compress = compress;
        config.retry_failed = false;
        expect_ok(crawl("!a b | !c !d @e !f", SM_END_COMPLETE));
        append(compress ? COMPRESSED : PAGES, (sm_str){zeros, 9});
        config.retry_failed = true;
        expect_ok(resume("a"));
        expect_played("b @e");
        expect_ok(replay("data"));
        expect_played("b @e a");
        cr_expect_not(exists("data/.sitemapper-draft"));
    }
    run_shell("test $(zstdcat " COMPRESSED " | wc -l) = 3");
}

Test(recover, keeps_the_users_edits_when_it_rewrites)
{
    expect_ok(crawl("a !b c", SM_END_COMPLETE));
    run_shell("jq '.note = 1' " PAGES " >edited && mv edited " PAGES " && chmod 600 " PAGES);
    config.retry_failed = true;
    expect_ok(resume("b"));
    run_shell("test \"$(jq -r '.url + (.note | tostring)' " PAGES " | xargs)\" = 'a1 c1 bnull'");
    run_shell("test $(stat -c %a " PAGES ") = 600");
}

Test(recover, rewrites_nothing_when_nothing_failed)
{
    expect_ok(crawl("a b", SM_END_COMPLETE));
    struct stat before;
    struct stat after;
    config.retry_failed = true;
    cr_assert_eq(stat(PAGES, &before), 0);
    expect_ok(resume(""));
    cr_assert_eq(stat(PAGES, &after), 0);
    cr_expect_eq(before.st_ino, after.st_ino);
}

Test(recover, goes_on_in_a_file_that_the_user_packed)
{
    expect_ok(crawl("a b", SM_END_INTERRUPTED));
    append(PAGES, SM_STR("{\"id\":\"0"));
    run_shell("zstd -q --rm " PAGES);
    expect_ok(resume("c"));
    run_shell("test \"$(zstdcat " COMPRESSED " | jq -r .url | xargs)\" = 'a b c'");
}

Test(recover, adds_no_plain_lines_to_a_packed_file)
{
    static const char *const paths[] = {SEEDS, SKIPPED};
    config.overwrite = true;
    config.redis = "redis://127.0.0.1/"; /* never reached: it makes the skips stay */
    for (size_t i = 0; i < SM_COUNT(paths); i++) {
        expect_ok(crawl("+s a -b", SM_END_INTERRUPTED));
        char command[128];
        snprintf(command, sizeof command, "zstd -q <%s >packed && mv packed %s", paths[i],
                 paths[i]);
        run_shell(command);
        expect_refusal(resume("+t -c"), SM_ERR_FORMAT, "is compressed");
        expect_ok(replay("data"));
        expect_played("+s a -b");
    }
}

Test(recover, no_longer_calls_the_crawl_complete)
{
    expect_ok(crawl("a -b", SM_END_COMPLETE));
    config.resume = true;
    sm_folder *folder;
    expect_ok(sm_folder_open(&config, &folder, &error));
    expect_ok(sm_folder_recover(folder, (sm_writer){&(sm_writer_ops){0}, NULL}, &error));
    sm_folder_free(folder);
    expect_ok(replay("data"));
    cr_expect_eq(stats.ending, SM_END_RUNNING);
}

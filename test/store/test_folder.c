#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kit.h"

STORE_SUITE(folder);

static sm_folder *start_folder(void)
{
    static sm_crawl_info info;
    info.start_urls = config.start_urls;
    sm_folder *folder;
    expect_ok(sm_folder_open(&config, &folder, &error));
    sm_writer writer = sm_folder_writer(folder);
    expect_ok(writer.ops->start(writer.self, &info, &error));
    return folder;
}

Test(folder, keeps_what_it_was_given)
{
    config.dir = "deep/down/data";
    expect_ok(crawl("a +s !b | -c d", SM_END_MAX_PAGES));
    expect_ok(replay(config.dir));
    expect_played("+s a !b d -c");
    cr_expect_eq(stats.ending, SM_END_MAX_PAGES);
    run_shell("cd deep/down/data && test \"$(ls -A | xargs)\" = "
              "'crawl.json pages.jsonl seeds.jsonl skipped.jsonl' && "
              "jq -e '.formatVersion == 1 and .counters.crawled == 3' crawl.json >/dev/null");
}

Test(folder, compresses_to_the_same_lines)
{
    sm_buf script = {0};
    for (int i = 0; i < 9000; i++)
        sm_buf_printf(&script, i == 5 ? "p%d | " : "p%d ", i);
    expect_ok(crawl(sm_buf_text(&script), SM_END_COMPLETE));
    config.dir = "packed";
    config.compress = true;
    expect_ok(crawl(sm_buf_text(&script), SM_END_COMPLETE));
    sm_buf_deinit(&script);

    run_shell("zstdcat packed/pages.jsonl.zst | cmp - " PAGES);
    cr_expect_not(exists("packed/pages.jsonl"));
    expect_ok(replay("packed"));
    cr_expect_eq(stats.crawled, 9000);
}

Test(folder, replaces_a_crawl_only_when_told_and_only_on_starting)
{
    expect_ok(crawl("+s a -b", SM_END_COMPLETE));
    put("data/notes.txt", SM_STR("mine"));
    expect_refusal(crawl("x", SM_END_COMPLETE), SM_ERR_USAGE, "already holds a crawl");

    config.overwrite = config.compress = true;
    sm_folder *folder;
    expect_ok(sm_folder_open(&config, &folder, &error));
    sm_folder_free(folder);
    expect_ok(replay("data"));
    expect_played("+s a -b");

    expect_ok(crawl("x", SM_END_COMPLETE));
    expect_ok(replay("data"));
    expect_played("x");
    cr_expect(exists("data/notes.txt") && !exists(PAGES));
}

Test(folder, never_removes_a_strangers_file)
{
    static const char *const paths[] = {PAGES, SEEDS, SKIPPED, METADATA};
    static const char *const texts[] = {"{\"name\":\"mine\"}\n", "my notes", "{\"a\":[1,"};
    mkdir("data", 0777);
    for (size_t i = 0; i < 2 * SM_COUNT(paths) * SM_COUNT(texts); i++) {
        const char *path = paths[i / 2 % SM_COUNT(paths)];
        const char *text = texts[i / 2 / SM_COUNT(paths)];
        config.overwrite = i % 2;
        put(path, sm_str_of(text));
        expect_refusal(crawl("a", SM_END_COMPLETE), SM_ERR_USAGE, path);
        cr_expect_str_eq(contents(path).ptr, text);
        unlink(path);
    }
}

Test(folder, leaves_a_packed_copy_of_the_pages)
{
    expect_ok(crawl("a", SM_END_COMPLETE));
    run_shell("zstd -q " PAGES);
    config.overwrite = true;
    expect_ok(crawl("b", SM_END_COMPLETE));
    expect_ok(replay("data " COMPRESSED));
    expect_played("b a");
    config.compress = true;
    expect_refusal(crawl("c", SM_END_COMPLETE), SM_ERR_USAGE, COMPRESSED);
}

Test(folder, replaces_a_damaged_crawl)
{
    expect_ok(crawl("a", SM_END_COMPLETE));
    append(PAGES, SM_STR("junk\n"));
    put(SEEDS, SM_STR("{\"kind\":\"st"));
    put(METADATA, sm_str_take(contents(METADATA), 80));
    config.overwrite = true;
    expect_ok(crawl("b", SM_END_COMPLETE));
    expect_ok(replay("data"));
    expect_played("b");
}

Test(folder, has_one_writer_at_a_time)
{
    sm_folder *first = start_folder();
    expect_refusal(resume("a"), SM_ERR_USAGE, "in use");
    expect_ok(replay("data"));
    cr_expect_eq(stats.ending, SM_END_RUNNING);
    sm_folder_free(first);
    expect_ok(resume("a"));
}

Test(folder, cuts_a_failed_write_back_and_writes_no_more)
{
    sm_folder *folder = start_folder();
    sm_writer writer = sm_folder_writer(folder);
    expect_ok(write_script(writer, "a"));
    sm_str before = contents(PAGES);

    struct rlimit old;
    getrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){before.len * 5 / 2, old.rlim_max});
    sm_status status = write_script(writer, "b c");
    setrlimit(RLIMIT_FSIZE, &old);

    expect_refusal(status, SM_ERR_IO, "cannot write " PAGES ": File too large");
    cr_expect_eq(write_script(writer, "+s d"), SM_ERR_IO);
    cr_expect_eq(writer.ops->finish(writer.self, &(sm_stats){.ending = SM_END_COMPLETE}, NULL),
                 SM_ERR_IO);
    cr_expect_eq(sm_folder_bytes(folder), before.len);
    sm_folder_free(folder);
    cr_expect_str_eq(contents(PAGES).ptr, before.ptr);
    expect_ok(replay("data"));
    expect_played("a");
    cr_expect_eq(stats.ending, SM_END_FAILED);
}

Test(folder, writes_an_adopted_host_before_any_flush)
{
    sm_folder *folder = start_folder();
    sm_writer writer = sm_folder_writer(folder);
    void *local = writer.ops->local_new(writer.self);
    sm_seed host = {.kind = SM_SEED_HOST, .url = SM_STR("h")};
    expect_ok(writer.ops->seed(writer.self, local, &host, &error));
    expect_ok(replay("data"));
    expect_played("+h");
    writer.ops->local_free(writer.self, local);
    sm_folder_free(folder);
}

static void *write_many(void *folder)
{
    for (int i = 0; i < 200; i++) {
        if (write_script(sm_folder_writer(folder), "a b -c +d e") || sm_folder_sync(folder, NULL))
            break;
    }
    return NULL;
}

Test(folder, keeps_the_lines_of_workers_apart)
{
    config.compress = true;
    sm_folder *folder = start_folder();
    pthread_t workers[4];
    for (size_t i = 0; i < SM_COUNT(workers); i++)
        cr_assert_eq(pthread_create(&workers[i], NULL, write_many, folder), 0);
    for (size_t i = 0; i < SM_COUNT(workers); i++)
        pthread_join(workers[i], NULL);
    expect_ok(replay("data"));
    cr_expect_eq(stats.crawled, 4 * 200 * 3);
    cr_expect_eq(stats.bytes_stored, sm_folder_bytes(folder));
    sm_folder_free(folder);
}

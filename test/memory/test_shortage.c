/*
 * Each job runs once for every allocation that it makes, and that one fails. It must then either
 * say that memory ran out, or give the result that it gives with plenty.
 */
#include <criterion/criterion.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "memory/shortage.h"
#include "sitemapper.h"
#include "support/scratch.h"
#include "support/website.h"

/* Every job writes here and nowhere else. */
#define OUT      "out"
#define OUT_FILE OUT "/file"

#define LIST(...)                                                                                  \
    ((sm_list){(const char *[]){__VA_ARGS__}, SM_COUNT(((const char *[]){__VA_ARGS__}))})

static const route routes[] = {
    {"/", .body =
              "<title>Home &amp; garden</title><link rel=canonical href=/><h1 id=top>Seeds</h1>"
              "<img src=/logo.png srcset='/logo.png 2x'><a href=mailto:me@site.test>me</a>"
              "<a href=http://b\u00FCcher.test/>books</a>" LINK("/old") LINK("/packed#none")
                  LINK("/latin") LINK("/secret") LINK("/missing") LINK("/notes.pdf") LINK("/#top")},
    {"/robots.txt", "User-agent: *\nDisallow: /secret\nSitemap: {site}/map.xml\n",
     TYPE("text/plain")},
    {"/map.xml", "<urlset><url><loc>{site}/listed?a=1&amp;b=2</loc></url></urlset>",
     TYPE("application/xml"), .packing = "g"},
    {"/old", .status = 301, .headers = "Location: /new\r\nSet-Cookie: seen=1\r\n"},
    {"/packed", "<title>Packed</title>" LINK("/2026/01/"), .packing = "g",
     .headers = "Content-Type: text/html\r\nContent-Encoding: gzip\r\n"},
    {"/latin", "<title>Caf\xE9</title>" LINK("/?q=\xE9"), TYPE("text/html; charset=latin1")},
    {"/missing", .status = 404},
    {"/notes.pdf", "%PDF", TYPE("application/pdf")},
    {"/logo.png", "PNG", TYPE("image/png")},
    {"*", .body = "<title>A page</title><h1>Seeds</h1>" LINK("/")},
    {0},
};

static website site;
static sm_config config;
static sm_error error;

typedef sm_status job(const char *variant);

/* One request at a time, so that every run makes the same records. */
static void configure(void)
{
    static const char *const start_urls[] = {site.origin};
    sm_config_deinit(&config);
    sm_config_init(&config);
    config.start_urls = (sm_list){start_urls, 1};
    config.dir = OUT;
    config.proxy = "";
    config.concurrency = 1;
}

static void set_up(void)
{
    scratch_enter();
    website_start(&site, "127.0.0.1", routes, NULL);
    shortage_spare(site.thread);
}

static void tear_down(void)
{
    sm_config_deinit(&config);
    website_deinit(&site);
    scratch_leave();
}

TestSuite(shortage, .init = set_up, .fini = tear_down);

/* Without the time that a request took, which differs from run to run. */
static uint64_t digest_line(sm_str line)
{
    const char *time = memmem(line.ptr, line.len, "\"ms\":", 5);
    if (!time)
        return sm_hash(line);
    sm_str rest = sm_str_between(time, line.ptr + line.len);
    sm_str_cut(&rest, ',');
    return sm_hash(sm_str_between(line.ptr, time)) ^ sm_hash(rest);
}

/* These hold times, which differ from run to run. */
static bool is_bookkeeping(const char *path)
{
    return strstr(path, "/crawl.json") || strstr(path, "/.sitemapper");
}

/* Of the lines in all files of OUT, in any order. */
static uint64_t digest_output(void)
{
    uint64_t digest = 0;
    FTS *walk = fts_open((char *[]){(char[]){OUT}, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F || is_bookkeeping(entry->fts_path))
            continue;
        sm_buf bytes = {0};
        cr_assert_eq(sm_file_read(entry->fts_path, SIZE_MAX, &bytes, NULL), SM_OK);
        digest += sm_hash(sm_str_of(entry->fts_path));
        for (sm_str rest = sm_buf_str(&bytes); rest.len;)
            digest += digest_line(sm_str_cut(&rest, '\n'));
        sm_buf_deinit(&bytes);
    }
    fts_close(walk);
    return digest;
}

static void clear_output(void)
{
    scratch_remove(OUT);
    cr_assert_eq(mkdir(OUT, 0777), 0);
}

/* Says whether the job made as many allocations as that. */
static bool try_with(job *run, const char *variant, long granted, bool lasts, uint64_t whole)
{
    clear_output();
    error = (sm_error){.message = "a wrong result"};
    shortage_begin(granted, lasts);
    sm_status status = run(variant);
    bool was_short = shortage_end();
    bool is_clean = status == SM_OK ? digest_output() == whole
                                    : status == SM_ERR_MEMORY && strstr(error.message, "memory");
    cr_expect(is_clean, "%s: status %d and %s, for want of memory at%s", variant, status,
              error.message, shortage_place());
    return was_short;
}

static void sweep(job *run, const char *variant)
{
    clear_output();
    cr_assert_eq(run(variant), SM_OK, "%s: %s", variant, error.message);
    uint64_t whole = digest_output();
    cr_assert_neq(whole, 0, "%s wrote nothing", variant);

    unsigned seed = 13;
    long granted = 0;
    for (; try_with(run, variant, granted, false, whole); granted++) {
        /* Cleaning up must also work when memory does not come back. */
        if (rand_r(&seed) % 8 == 0)
            try_with(run, variant, granted, true, whole);
    }
    cr_expect_gt(granted, 0, "%s: no allocation was refused", variant);
}

static sm_status run_crawl(sm_writer writer)
{
    sm_crawl *crawl = NULL;
    sm_status status = sm_crawl_new(&config, &crawl, &error);
    if (status == SM_OK && writer.ops)
        status = sm_crawl_add_writer(crawl, writer, &error);
    if (status == SM_OK)
        status = sm_crawl_run(crawl, NULL, &error);
    sm_crawl_free(crawl);
    return status;
}

/* `profile` is YAML. */
static sm_status crawl(const char *profile)
{
    FILE *file = fopen("profile", "w");
    cr_assert(file && fputs(profile, file) >= 0 && fclose(file) == 0);
    configure();
    sm_status status = sm_config_read_profile(&config, "profile", &error);
    return status == SM_OK ? run_crawl((sm_writer){0}) : status;
}

static void store(const char *profile, const char *name)
{
    cr_assert_eq(crawl(profile), SM_OK, "%s", error.message);
    cr_assert_eq(rename(OUT, name), 0);
}

Test(shortage, in_a_crawl)
{
    sweep(crawl, "sitemap: true");
}

Test(shortage, in_a_crawl_with_rules)
{
    sweep(crawl, "{depth: 1, exclude: miss, rewrite: /old /new, drop-param: q, save: true,"
                 " keyword: seeds, select: a, extract: heading=h1, header: 'X-Test: 1'}");
}

static sm_status resume(void)
{
    configure();
    config.resume = true;
    config.max_pages = 100;
    sm_status status = sm_config_resume(&config, &error);
    return status == SM_OK ? run_crawl((sm_writer){0}) : status;
}

static sm_status stop_and_resume(const char *profile)
{
    sm_status status = crawl(profile);
    return status == SM_OK ? resume() : status;
}

Test(shortage, in_resuming)
{
    sweep(stop_and_resume, "{sitemap: true, max-pages: 4}");
}

static sm_status fail_and_resume(const char *profile)
{
    sm_status status = crawl(profile);
    shortage_end();
    if (status == SM_ERR_MEMORY && access(OUT "/crawl.json", F_OK) == 0)
        status = resume();
    unlink(OUT "/seeds.jsonl"); /* a resumed crawl may repeat seeds */
    return status;
}

Test(shortage, loses_nothing_that_resuming_needs)
{
    sweep(fail_and_resume, "{sitemap: true, max-pages: 100}");
}

static sm_status crawl_twice(const char *profile)
{
    sm_status status = crawl(profile);
    return status == SM_OK ? crawl(profile) : status;
}

Test(shortage, in_a_recrawl)
{
    sweep(crawl_twice, "{since: " OUT ", trust-lastmod: true, save: true, depth: 0}");
}

static sm_status export(const char *format)
{
    sm_format_options options = {.format = format, .output = OUT_FILE};
    sm_writer writer = {0};
    sm_status status = sm_format_writer_new(&options, &writer, &error);
    if (status == SM_OK)
        status = sm_replay(LIST("stored"), writer, NULL, &error);
    sm_writer_destroy(writer);
    return status;
}

Test(shortage, in_a_replay_to_each_kind_of_file)
{
    store("{sitemap: true, compress: true, keyword: seeds, extract: heading=h1}", "stored");
    const sm_format_info *format;
    for (size_t i = 0; (format = sm_format_at(i)); i++) {
        if (strcmp(format->name, "couchdb") != 0)
            sweep(export, format->name);
    }
}

static sm_status report(const char *form)
{
    sm_report_config options = {.output = OUT_FILE};
    if (strcmp(form, "view") == 0)
        return sm_view(LIST("new", "old"), &(sm_view_config){.output = OUT_FILE}, &error);
    if (strcmp(form, "json") == 0)
        options.format = SM_REPORT_JSON;
    if (form[0] == '/')
        options.url = form;
    return sm_report(LIST("new"), &options, &error);
}

static sm_status diff(const char *form)
{
    sm_diff *changes = NULL;
    sm_status status = sm_diff_new("old", "new", &changes, &error);
    if (status == SM_OK && strcmp(form, "json diff") == 0)
        status = sm_diff_write_json(changes, OUT_FILE, &error);
    else if (status == SM_OK)
        status = sm_diff_write_summary(changes, OUT_FILE, &error);
    sm_diff_free(changes);
    return status;
}

Test(shortage, in_answers_from_stored_crawls)
{
    store("max-pages: 3", "old");
    store("audit: true\noffline: true", "new");
    sweep(report, "text");
    sweep(report, "json");
    sweep(report, "/new");
    sweep(report, "view");
    sweep(diff, "text diff");
    sweep(diff, "json diff");
}

static sm_status check(const char *variant)
{
    static const char *const folders[] = {"public"};
    sm_check_options options = {.offline = true, .output = OUT_FILE, .format = "json"};
    sm_check *links = NULL;
    configure();
    config.dir = NULL;
    config.fragments = true;
    if (strcmp(variant, "site") != 0)
        config.start_urls = (sm_list){folders, 1};
    if (strcmp(variant, "table") == 0)
        options.redirects = "public/moves.csv";
    sm_status status = sm_check_configure(&config, &options, &error);
    if (status == SM_OK)
        status = sm_check_new(&config, &options, &links, &error);
    if (status == SM_OK)
        status = run_crawl(sm_check_writer(links));
    if (status == SM_OK)
        status = sm_check_write(links, &error);
    sm_check_free(links);
    return status;
}

Test(shortage, in_a_check)
{
    sweep(check, "site");
}

Test(shortage, in_a_check_of_a_folder)
{
    static const char *const files[][2] = {
        {"public/index.html", "<link rel=manifest href=m.json>" LINK("/old") LINK("/app/a")
                                  LINK("/v/a.css") LINK("/v/m.json")},
        {"public/a.css", "/* \u00E9 */ a{b:url(\\61.png)}"},
        {"public/m.json", "{\"start_url\":\"/\"}"},
        {"public/_redirects", "/old /\n/app/* /index.html 200\n"},
        {"public/moves.csv", "old,new\n/old,/\n/app/a,/#a\n"},
    };
    cr_assert_eq(mkdir("public", 0777), 0);
    for (size_t i = 0; i < SM_COUNT(files); i++) {
        FILE *file = fopen(files[i][0], "w");
        cr_assert(file && fputs(files[i][1], file) >= 0 && fclose(file) == 0);
    }
    sweep(check, "folder");
    sweep(check, "table");
}

static sm_status download(const char *to)
{
    sm_download_options options;
    sm_download *files = NULL;
    sm_download_options_init(&options);
    options.to = to;
    options.html = true;
    configure();
    config.dir = NULL;
    sm_status status =
        sm_download_new(&config, &options, (sm_download_observer){0}, &files, &error);
    if (status == SM_OK)
        status = sm_download_spider(files, &(sm_stats){0}, &error);
    if (status == SM_OK)
        status = sm_download_compare(files, &error);
    if (status == SM_OK)
        status = sm_download_transfer(files, &(sm_download_stats){0}, &error);
    sm_download_free(files);
    return status;
}

Test(shortage, in_a_download)
{
    sweep(download, OUT);
}

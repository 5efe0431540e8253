/* What a replay cannot show: several workers, and text that is not valid UTF-8. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>
#include <yajl/yajl_tree.h>

#include "base/file.h"
#include "crawl/core/outputs.h"
#include "sitemapper/format.h"

enum {
    WORKERS = 4,
    PAGES_EACH = 500,
    PAGES_PER_FLUSH = 7,
};

static char path[] = "/tmp/sitemapper-format-XXXXXX";
static sm_buf written;

static void set_up(void)
{
    close(mkstemp(path));
}

static void tear_down(void)
{
    unlink(path);
    sm_buf_deinit(&written);
}

TestSuite(workers, .init = set_up, .fini = tear_down);

typedef struct worker {
    pthread_t thread;
    sm_outlet outlet;
    int number;
    bool failed;
} worker;

/* Workers 0 and 1 get the same URLs but for a trailing slash, as do workers 2 and 3. */
static void *work(void *context)
{
    worker *self = context;
    sm_error error;
    for (int i = 1; i <= PAGES_EACH; i++) {
        char url[64];
        snprintf(url, sizeof url, "https://site.test/%d/%d%s", self->number / 2, i,
                 self->number % 2 ? "/" : "");
        sm_page page = {.url = sm_str_of(url),
                        .status = 200,
                        .indexable = true,
                        .content_type = SM_STR("text/html")};
        self->failed |= sm_outlet_page(&self->outlet, &page, &error) != SM_OK;
        if (i % PAGES_PER_FLUSH == 0 || i == PAGES_EACH)
            self->failed |= sm_outlet_flush(&self->outlet, &error) != SM_OK;
    }
    sm_outlet_deinit(&self->outlet);
    return NULL;
}

static sm_writer start(const char *format)
{
    static const sm_crawl_info info;
    sm_writer writer;
    sm_format_options options = {.format = format, .output = path};
    cr_assert_eq(sm_format_writer_new(&options, &writer, NULL), SM_OK);
    cr_assert_eq(writer.ops->start(writer.self, &info, NULL), SM_OK);
    return writer;
}

static void finish(sm_writer writer)
{
    cr_assert_eq(writer.ops->finish(writer.self, &(sm_stats){.ending = SM_END_COMPLETE}, NULL),
                 SM_OK);
    sm_writer_destroy(writer);
}

static const char *write_at_once(const char *format)
{
    sm_writer writer = start(format);
    sm_outputs outputs = {.items = {{writer, PTHREAD_MUTEX_INITIALIZER, .started = true}},
                          .count = 1};
    worker workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        workers[i] = (worker){.outlet.outputs = &outputs, .number = i};
        cr_assert_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(workers[i].thread, NULL);
        cr_expect_not(workers[i].failed);
    }
    finish(writer);
    sm_buf_reset(&written);
    cr_assert_eq(sm_file_read(path, SIZE_MAX, &written, NULL), SM_OK);
    return sm_buf_text(&written);
}

Test(workers, each_page_gets_one_line)
{
    static const struct {
        const char *format;
        size_t lines;
    } rows[] = {
        {"jsonl", 2000}, {"csv", 2001}, {"urls", 2000}, {"sitemap", 2003}, {"gocrawl", 1000},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        size_t lines = 0;
        for (const char *at = write_at_once(rows[i].format); *at; at++)
            lines += *at == '\n';
        cr_expect_eq(lines, rows[i].lines, "%s has %zu lines", rows[i].format, lines);
    }
}

Test(workers, natto_stays_one_document)
{
    yajl_val document = yajl_tree_parse(write_at_once("natto"), NULL, 0);
    cr_assert_not_null(document);
    yajl_val pages = yajl_tree_get(document, (const char *[]){"pages", NULL}, yajl_t_object);
    cr_expect(pages && pages->u.object.len == (size_t)WORKERS * PAGES_EACH);
    yajl_tree_free(document);
}

Test(workers, sqlite_holds_valid_utf8)
{
    sm_writer writer = start("sqlite");
    sm_page page = {
        .url = SM_STR("https://site.test/"), .title = SM_STR("caf\xE9"), .h1 = SM_STR("\u00fcber")};
    cr_assert_eq(writer.ops->page(writer.self, NULL, &page, NULL), SM_OK);
    finish(writer);

    sqlite3 *db;
    sqlite3_stmt *query;
    cr_assert_eq(sqlite3_open(path, &db), SQLITE_OK);
    sqlite3_prepare_v2(db, "SELECT title || h1 FROM pages", -1, &query, NULL);
    cr_assert_eq(sqlite3_step(query), SQLITE_ROW);
    cr_expect_str_eq((const char *)sqlite3_column_text(query, 0), "caf\uFFFD\u00fcber");
    sqlite3_finalize(query);
    sqlite3_close(db);
}

Test(workers, no_writer_touches_its_output_before_it_starts)
{
    unlink(path);
    for (size_t i = 0; sm_format_at(i); i++) {
        sm_format_options options = {.format = sm_format_at(i)->name, .output = path};
        sm_writer writer = {0};
        sm_status want = strcmp(options.format, "couchdb") == 0 ? SM_ERR_USAGE : SM_OK;
        cr_expect_eq(sm_format_writer_new(&options, &writer, NULL), want, "%s", options.format);
        sm_writer_destroy(writer);
        cr_expect_neq(access(path, F_OK), 0, "%s", options.format);
    }
}

#include "crawl/trial.h"

#include <stdlib.h>

#include "store/record/encode.h"

static sm_status keep_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local, (void)error;
    trial *self = context;
    sm_record_add(&self->records, page);
    sm_buf_add_char(&self->records, '\n');
    return SM_OK;
}

static sm_status keep_skip(void *context, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local, (void)error;
    trial *self = context;
    sm_buf_add_char(&self->skips, '\n');
    sm_record_add_skip(&self->skips, skip);
    return SM_OK;
}

static void keep_message(void *context, sm_level level, const char *text)
{
    trial *self = context;
    if (level != SM_LEVEL_DETAIL)
        sm_buf_printf(&self->messages, "%s\n", text);
}

trial *trial_new(const route *routes, const route *other_routes)
{
    trial *self = calloc(1, sizeof *self);
    cr_assert_not_null(self);
    website_start(&self->site, "127.0.0.1", routes, &self->other);
    website_start(&self->other, "127.0.0.2", other_routes, &self->site);
    sm_config_init(&self->config);
    self->config.dir = NULL;
    self->config.proxy = "";
    self->config.threads = 3;
    return self;
}

void trial_free(trial *self)
{
    sm_crawl_free(self->crawl);
    sm_config_deinit(&self->config);
    website_deinit(&self->site);
    website_deinit(&self->other);
    sm_buf_deinit(&self->start_url);
    sm_buf_deinit(&self->records);
    sm_buf_deinit(&self->skips);
    sm_buf_deinit(&self->messages);
    free(self);
}

void trial_prepare(trial *self, const char *start_target)
{
    static const sm_writer_ops keeper = {.page = keep_page, .skip = keep_skip};
    sm_buf_printf(&self->start_url, "%s%s", self->site.origin, start_target);
    self->start_urls[0] = sm_buf_text(&self->start_url);
    self->config.start_urls = (sm_list){self->start_urls, 1};
    cr_assert_eq(sm_crawl_new(&self->config, &self->crawl, &self->error), SM_OK, "%s",
                 self->error.message);
    cr_assert_eq(sm_crawl_add_writer(self->crawl, (sm_writer){&keeper, self}, NULL), SM_OK);
    sm_crawl_observe(self->crawl, (sm_observer){.context = self, .message = keep_message});
}

void trial_finish(trial *self)
{
    self->status = sm_crawl_run(self->crawl, &self->stats, &self->error);
    website_stop(&self->site);
    website_stop(&self->other);
}

void trial_run(trial *self, const char *start_target)
{
    trial_prepare(self, start_target);
    trial_finish(self);
    cr_expect_eq(self->status, SM_OK, "%s", self->error.message);
}

static int compare_words(const void *a, const void *b)
{
    return sm_str_compare(*(const sm_str *)a, *(const sm_str *)b);
}

/* The targets among `words` but /robots.txt, sorted and spaced. */
static void add_sorted_targets(sm_str words, sm_buf *out)
{
    sm_buf list = {0};
    while (words.len) {
        for (sm_str line = sm_str_cut(&words, '\n'); line.len;) {
            sm_str word = sm_str_cut(&line, ' ');
            if (sm_str_starts_with(word, SM_STR("/")) && !sm_str_equal(word, SM_STR("/robots.txt")))
                sm_buf_append(&list, &word, sizeof word);
        }
    }
    sm_str *targets = (sm_str *)list.data;
    size_t count = list.len / sizeof *targets;
    if (count)
        qsort(targets, count, sizeof *targets, compare_words);
    for (size_t i = 0; i < count; i++)
        sm_buf_printf(out, "%.*s ", SM_STR_ARG(targets[i]));
    sm_buf_deinit(&list);
}

void expect_asked(const trial *self, const char *targets)
{
    sm_buf got = {0};
    sm_buf want = {0};
    add_sorted_targets(sm_buf_str(&self->site.log), &got);
    add_sorted_targets(sm_str_of(targets), &want);
    cr_expect_str_eq(sm_buf_text(&got), sm_buf_text(&want));
    sm_buf_deinit(&got);
    sm_buf_deinit(&want);
}

/* The one line whose first "url" is that of `target` must hold `json`. */
static void expect_line(const trial *self, sm_str lines, const char *target, const char *json)
{
    sm_buf key = {0};
    sm_buf want = {0};
    sm_buf_printf(&key, "\"url\":\"%s%s\"", target[0] == '/' ? self->site.origin : "", target);
    website_fill(&self->site, sm_str_of(json), &want);
    for (size_t i = 0; i < want.len; i++) {
        if (want.data[i] == '\'')
            want.data[i] = '"';
    }

    int found = 0;
    while (lines.len) {
        sm_str line = sm_str_cut(&lines, '\n');
        const char *url = memmem(line.ptr, line.len, "\"url\":", 6);
        if (!url || !sm_str_starts_with(sm_str_between(url, line.ptr + line.len), sm_buf_str(&key)))
            continue;
        found++;
        cr_expect(sm_str_contains(line, sm_buf_str(&want)), "no %.*s in %.*s",
                  SM_STR_ARG(sm_buf_str(&want)), SM_STR_ARG(line));
    }
    cr_expect_eq(found, 1, "%d lines for %s", found, target);
    sm_buf_deinit(&key);
    sm_buf_deinit(&want);
}

void expect_record(const trial *self, const char *target, const char *json)
{
    expect_line(self, sm_buf_str(&self->records), target, json);
}

void expect_skipped(const trial *self, const char *target, const char *reason)
{
    sm_buf json = {0};
    sm_buf_printf(&json, "'reason':'%s'", reason);
    expect_line(self, sm_buf_str(&self->skips), target, sm_buf_text(&json));
    sm_buf_deinit(&json);
}

void expect_message(const trial *self, const char *part)
{
    sm_str messages = sm_buf_str(&self->messages);
    cr_expect(sm_str_contains(messages, sm_str_of(part)), "no \"%s\" in the messages: %.*s", part,
              SM_STR_ARG(messages));
}

void expect_crawl(const route *routes, const char *targets)
{
    trial *self = trial_new(routes, NULL);
    trial_run(self, routes[0].target);
    expect_asked(self, targets);
    trial_free(self);
}

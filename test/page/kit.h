/* A reader of one page, for each test to start and feed. */
#ifndef TEST_PAGE_KIT_H
#define TEST_PAGE_KIT_H

#include <criterion/criterion.h>
#include <stdio.h>

#include "base/hash.h"
#include "page/reader.h"

static sm_config config;
static sm_scope *scope;
static sm_scope_view *view;
static sm_reader *reader;
static sm_url url;
static sm_page page;
static sm_buf html;
static sm_buf described;

/* Follows any changes to `config`. */
static inline void start(void)
{
    cr_assert(sm_url_split(SM_STR("http://a.test/d/p"), &url));
    cr_assert_eq(sm_scope_new(&config, &scope, NULL), SM_OK);
    cr_assert_eq(sm_scope_add_site(scope, &url, true, NULL, NULL), SM_OK);
    view = sm_scope_view_new(scope);
    cr_assert_eq(sm_reader_new(&config, view, &reader, NULL), SM_OK);
}

static inline void stop(void)
{
    sm_reader_free(reader);
    sm_scope_view_free(view);
    sm_scope_free(scope);
    sm_buf_deinit(&html);
    sm_buf_deinit(&described);
}

static inline void read_source(sm_reader_input source, const char *x_robots_tag)
{
    source.url = &url;
    page = (sm_page){.x_robots_tag = sm_str_of(x_robots_tag)};
    cr_assert_eq(sm_reader_read(reader, &source, &page, NULL), SM_OK);
}

static inline void read_html(const char *body)
{
    read_source((sm_reader_input){.body = sm_str_of(body)}, NULL);
}

static inline void describe_url(sm_str text)
{
    bool is_ours = sm_str_starts_with(text, sm_url_origin(&url));
    sm_buf_add_text(&described, described.len ? " " : "");
    sm_buf_add(&described, is_ours ? sm_str_drop(text, url.path_start) : text);
}

/* Links as "URL[text](type)", with "!" after those not to follow; then "+" and the assets. */
static inline void expect_lists(const char *want)
{
    sm_buf_reset(&described);
    for (size_t i = 0; i < page.link_count; i++) {
        const sm_link *link = &page.links[i];
        cr_expect(link->text.ptr && link->rel.ptr);
        cr_expect_eq(sm_reader_link_hashes(reader)[i], sm_hash(link->url));
        describe_url(link->url);
        if (link->text.len)
            sm_buf_printf(&described, "[%.*s]", SM_STR_ARG(link->text));
        if (link->type != SM_LINK_INTERNAL)
            sm_buf_printf(&described, "(%s)", sm_link_type_name(link->type));
        sm_buf_add_text(&described, link->follow ? "" : "!");
    }
    if (page.asset_count)
        describe_url(SM_STR("+"));
    for (size_t i = 0; i < page.asset_count; i++)
        describe_url(page.assets[i]);
    const char *got = sm_buf_text(&described);
    cr_expect_str_eq(got, want, "got  %s\nwant %s", got, want);
}

static inline void expect_text(sm_str got, const char *want)
{
    cr_expect(got.ptr && sm_str_equal(got, sm_str_of(want)), "%.*s is not %s", SM_STR_ARG(got),
              want);
}

static inline void expect_warning(const char *kind)
{
    cr_assert_eq(page.warning_count, 1);
    expect_text(page.warnings[0].kind, kind);
    cr_expect_null(page.error_kind.ptr);
}

#endif

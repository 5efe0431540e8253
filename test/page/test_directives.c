#include <criterion/criterion.h>

#include "page/directives.h"
#include "page/reader.h"

Test(directives, apply_when_they_address_this_crawler)
{
    static const struct {
        const char *text;
        bool noindex;
        bool nofollow;
    } rows[] = {
        {NULL, false, false},
        {"index, follow", false, false},
        {"NOINDEX,NOFOLLOW", true, true},
        {"noindex nofollow", true, true},
        {"none", true, true},
        {"noimageindex, max-image-preview:none", false, false},
        {"otherbot: noindex, nofollow", false, false},
        {"otherbot: noindex" SM_DIRECTIVE_SEPARATOR "nofollow", false, true},
        {"otherbot: noindex, SiteMapper: nofollow", false, true},
        {"bot2: noindex", false, false},
        {"unavailable_after: Friday, 25 Jun 2010 15:00:00 PST, nofollow", true, true},
        {"unavailable_after: Friday, 25-Jun-10 15:00:00 PST", true, false},
        {"unavailable_after: 25-Aug-2007 15:00:00 EST", true, false},
        {"unavailable_after: 2020-09-21T10:00:00+02:00", true, false},
        {"unavailable_after: 25-Aug-2999 15:00:00 EST", false, false},
        {"unavailable_after: 2999-01-01", false, false},
        {"unavailable_after: soon", false, false},
        {"otherbot: unavailable_after: 2020-09-21", false, false},
        {"Googlebot: noindex, nofollow", true, false},
        {"googlebot-news: noindex", false, false},
        {"max-snippet:20 noindex", true, false},
        {"sitemapper: max-image-preview: none, noindex", true, false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_page pages[] = {{.x_robots_tag = sm_str_of(rows[i].text)},
                           {.meta_robots = sm_str_of(rows[i].text)}};
        for (size_t k = 0; k < SM_COUNT(pages); k++) {
            cr_expect_eq(sm_page_is_noindex(&pages[k], NULL), rows[i].noindex, "%s", rows[i].text);
            cr_expect_eq(sm_page_is_nofollow(&pages[k], NULL), rows[i].nofollow, "%s",
                         rows[i].text);
        }
    }
}

Test(directives, another_agent_reads_only_what_addresses_it)
{
    sm_page page = {.meta_robots = SM_STR("googlebot: noindex; bingbot: nofollow")};
    cr_expect_not(sm_page_is_noindex(&page, "bingbot"));
    cr_expect(sm_page_is_nofollow(&page, "BingBot"));
}

Test(directives, a_page_is_indexable_unless_it_gives_a_reason)
{
    const sm_page plain = {.url = SM_STR("a"), .status = 200, .content_type = SM_STR("text/html")};
    sm_page pages[] = {plain, plain, plain, plain, plain, plain, plain};
    pages[0].canonical = pages[0].refresh = SM_STR("a");
    pages[1].canonical = SM_STR("b");
    pages[2].refresh = SM_STR("b");
    pages[3].status = 204;
    pages[4].content_type = SM_STR("text/css");
    pages[5].error_kind = SM_STR("truncated");
    pages[6].x_robots_tag = SM_STR("googlebot: none");
    for (size_t i = 0; i < SM_COUNT(pages); i++)
        cr_expect_eq(sm_page_is_indexable(&pages[i], NULL), i == 0, "%zu", i);
}

Test(sniffing, knows_html_by_its_first_tag)
{
    static const struct {
        const char *body;
        bool is_html;
    } rows[] = {
        {"\r\n <!DOCTYPE html>", true}, {"\xEF\xBB\xBF<HTML lang=en>", true},
        {"<a href=x>", true},           {"<!-- x -->", true},
        {"<article>", false},           {"<?xml version='1.0'?><html>", false},
        {"text <html>", false},         {"<p", false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_eq(sm_page_sniffs_as_html(sm_str_of(rows[i].body)), rows[i].is_html, "%s",
                     rows[i].body);
}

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
        {"unavailable_after: Friday, 25 Jun 2010 15:00:00 PST, nofollow", false, true},
        {"max-snippet:20 noindex", true, false},
        {"sitemapper: max-image-preview: none, noindex", true, false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_page pages[] = {{.x_robots_tag = sm_str_of(rows[i].text)},
                           {.meta_robots = sm_str_of(rows[i].text)}};
        for (size_t k = 0; k < SM_COUNT(pages); k++) {
            cr_expect_eq(sm_page_is_noindex(&pages[k]), rows[i].noindex, "%s", rows[i].text);
            cr_expect_eq(sm_page_is_nofollow(&pages[k]), rows[i].nofollow, "%s", rows[i].text);
        }
    }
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

/* Pages that differ only in their numbers or images, and traps that look like them. */
#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "simulation.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static long scatter(long number)
{
    return (long)(sm_hash_pair(1, (uint64_t)number) % 1000000);
}

static void serve_parts(sim_page *page)
{
    long number = sim_number_after(page, "=", 0);
    sim_title(page, "Parts");
    if (!sim_is_under(page, "/list")) {
        sim_line(page, "Part no. %ld", scatter(number));
        sim_line(page, "$%ld.50", scatter(number) % 90);
        return;
    }
    for (long i = 0; i < 4; i++)
        sim_link(page, page->site, 4 * number + i);
    sim_link(page, "/list?page=%ld", SM_MIN(number + 1, 499));
}

Test(traps, spare_items_that_differ_in_figures)
{
    sim_expect_whole((sim_plan){"/list?page=0", serve_parts, "/part?id=%ld", .requests = 2500});
    sim_expect_whole((sim_plan){"/list?page=0", serve_parts, "/p?ean=4006%09ld", .requests = 2500});
}

static void serve_rates(sim_page *page)
{
    long day = sim_number_after(page, "=", 0);
    sim_title(page, "Exchange rates");
    for (long i = 0; i < 8; i++)
        sim_line(page, "%ld.%06ld", i, scatter(8 * day + i));
    sim_link(page, "?day=%ld", SM_MIN(day + 1, 999));
}

Test(traps, spare_tables_of_data)
{
    sim_expect_whole((sim_plan){"/rates?day=0", serve_rates, .requests = 1000});
}

static void serve_album(sim_page *page)
{
    long number = sim_number_after(page, "photo=", 0);
    sim_title(page, "Gallery");
    if (page->site)
        sim_image(page, page->site, sim_word(page, number));
    else
        sim_image(page, "/image.php?id=%ld&w=800", number);
    sim_link(page, "?photo=%ld&album=a", SM_MIN(number + 1, 999));
}

Test(traps, spare_galleries)
{
    static const char *const images[] = {NULL, "/media/%s/large.jpg"};
    for (size_t i = 0; i < SM_COUNT(images); i++)
        sim_expect_whole(
            (sim_plan){"/v?photo=0&album=a", serve_album, images[i], .requests = 1000});
}

static void serve_lazy_album(sim_page *page)
{
    long number = sim_number_after(page, "=", 0);
    sim_title(page, "Gallery");
    sm_buf html = {0};
    sm_buf_printf(&html, page->site, number);
    page->record.body = sm_arena_adopt(page->arena, &html);
    sim_link(page, "?n=%ld", SM_MIN(number + 1, 999));
}

Test(traps, spare_images_that_are_no_assets)
{
    static const char *const bodies[] = {
        "<body><img src=blank.gif data-src='/m/IMG_%ld.JPG'>",
        "<div style='background: url(/m/%ld.webp?v=2)'></div>",
    };
    for (size_t i = 0; i < SM_COUNT(bodies); i++)
        sim_expect_whole((sim_plan){"/v?n=0", serve_lazy_album, bodies[i], .requests = 1000});
}

Test(traps, spare_pages_that_differ_in_a_frame)
{
    static const char *const bodies[] = {
        "<body><iframe src='https://video.test/embed/v%ld'></iframe>",
        "<IFRAME width=640 data-src=\"//video.test/player?clip=%ld&amp;t=1\"></IFRAME>",
    };
    for (size_t i = 0; i < SM_COUNT(bodies); i++)
        sim_expect_whole((sim_plan){"/v?n=0", serve_lazy_album, bodies[i], .requests = 1000});
}

static void serve_endless_album(sim_page *page)
{
    serve_lazy_album(page);
    sim_link(page, "?n=%ld", sim_number_after(page, "=", 0) + 1);
}

Test(traps, end_pages_whose_frames_show_nothing_of_their_own)
{
    static const char *const bodies[] = {
        "<iframe src='https://social.test/like?href=http://site.test/v%%3Fn=%ld'></iframe>",
        "<iframe src='https://ads.test/show?time=1700000000%ld'></iframe>",
        "<iframe src='https://ads.test/show?%ld'></iframe>",
    };
    for (size_t i = 0; i < SM_COUNT(bodies); i++)
        sim_expect_cut((sim_plan){"/v?n=0", serve_endless_album, bodies[i], .requests = 300});
}

/* Lists that say nothing, of items that say nothing without a browser. */
static void serve_shells(sim_page *page)
{
    static const sm_warning unrendered = {{"unrendered", 10}, {"", 0}};
    long number = sim_number_after(page, "=", 0);
    sim_title(page, "Shop");
    if (!sim_is_under(page, "/list")) {
        page->record.warnings = &unrendered;
        page->record.warning_count = 1;
        return;
    }
    for (long i = 0; i < 4; i++)
        sim_link(page, page->site, sim_word(page, 4 * number + i), 4 * number + i);
    sim_link(page, "/list?page=%ld", SM_MIN(number + 1, 499));
}

Test(traps, spare_shells_that_were_not_rendered)
{
    sim_expect_whole(
        (sim_plan){"/list?page=0", serve_shells, "/item?%.0sid=7%04ld", .requests = 2500});
    sim_expect_whole((sim_plan){"/list?page=0", serve_shells, "/item/%s", .requests = 2500});
}

/* Each page prints its own URL, and links to the two templates in `site` with fresh tokens. */
static void serve_echoes(sim_page *page)
{
    const char *const *links = page->site;
    sim_title(page, "You are at %s", page->target);
    sim_line(page, "Quote %s if you write to us", page->target);
    for (uint64_t i = 0; i < 2; i++) {
        char hex[17];
        snprintf(hex, sizeof hex, "%016" PRIx64, sm_hash_pair(i, page->serial));
        sim_link(page, links[i], i ? hex : sim_word(page, page->serial));
    }
}

Test(traps, end_pages_that_print_their_token)
{
    static const char *const links[][2] = {{"/a?t=%s", "/a?x=1&t=%.12s"},
                                           {"/s/%s/a", "/s/%.12s/b"}};
    for (size_t i = 0; i < SM_COUNT(links); i++)
        sim_expect_cut((sim_plan){"/a", serve_echoes, links[i], .requests = 900});
}

/* An empty list without end, with a request id, and two forms that say where they came from. */
static void serve_empty_list(sim_page *page)
{
    long number = sim_number_after(page, "=", 0);
    sim_title(page, "Shop");
    sim_line(page, "Page %ld", number);
    sim_line(page, "Made at 12:%02d:%02d", (int)(page->serial / 60), (int)(page->serial % 60));
    if (!sim_is_under(page, "/list"))
        return;
    sim_line(page, "Request %016" PRIx64, sm_hash_pair(1, page->serial));
    sim_link(page, "/form?from=%ld&to=a", number);
    sim_link(page, "/form?from=%ld&to=b", number);
    sim_link(page, "?page=%ld", number + 1);
}

Test(traps, end_a_list_with_tokens_and_echoes)
{
    sim_expect_cut((sim_plan){"/list?page=0", serve_empty_list, .requests = 700});
}

/* Items that say only their id. Lists name them, or each links to the one before and the next. */
static void serve_ids(sim_page *page)
{
    long number = sim_number_after(page, "n=", 0);
    bool is_list = sim_is_under(page, "/list");
    sim_title(page, "%s", is_list ? "Shop" : page->target);
    for (long n = number - 1; !page->site && n <= number + 1; n++) {
        if (n >= 0 && n < 1000)
            sim_link(page, "/item?id=%s&n=%ld", sim_word(page, n), n);
    }
    if (is_list) {
        sim_link(page, "/item?id=%s", sim_word(page, number));
        sim_link(page, "/list?n=%ld", SM_MIN(number + 1, 499));
    }
}

Test(traps, spare_pages_that_print_their_id)
{
    sim_expect_whole((sim_plan){"/list?n=0", serve_ids, "listed", .requests = 1000});
    sim_expect_whole((sim_plan){"/item?n=0", serve_ids, NULL, .requests = 1001});
}

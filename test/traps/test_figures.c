/* Pages that differ only in their numbers or images, and traps that look like them. */
#include <criterion/criterion.h>
#include <inttypes.h>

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

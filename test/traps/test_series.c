/* Series of pages with no new words: some have an end, and some the site makes up for any URL. */
#include <criterion/criterion.h>

#include "base/hash.h"
#include "simulation.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

enum {
    LAST = 2999
};

typedef struct chain {
    const char *next; /* the format of its URLs */
    long step;
    enum {
        NOT_FOUND,
        FAILS,
        ONLY_LINKS_BACK,
        SHOWS_THE_LAST,
        GOES_ON_EMPTY,
    } beyond;
    const char *image;
} chain;

static void serve_chain(sim_page *page)
{
    const chain *site = page->site;
    long asked = sim_number_after(page, site->next[1] == '?' ? "=" : "-", 0) / site->step;
    long number = site->beyond == SHOWS_THE_LAST ? SM_MIN(asked, LAST) : asked;
    page->record.status = asked > LAST && site->beyond == NOT_FOUND ? 404 : 200;
    page->record.status = asked > LAST && site->beyond == FAILS ? 500 : page->record.status;
    sim_title(page, "Reading %ld", number);
    sim_line(page, "Level: %ld mm", number * 7919 % 1000);
    if (site->image && (number <= LAST || site->beyond != GOES_ON_EMPTY))
        sim_image(page, site->image, number);
    if (site->image && number <= LAST)
        page->article = sm_str_of(sim_word(page, (uint64_t)number));
    if (number)
        sim_link(page, site->next, (number - 1) * site->step);
    if (number < LAST || site->beyond == GOES_ON_EMPTY)
        sim_link(page, site->next, (number + 1) * site->step);
}

Test(series, that_differ_in_numbers_are_followed_to_their_end)
{
    static const chain rows[] = {
        {"/?n=%ld", 1, .beyond = NOT_FOUND},
        {"/?offset=%ld", 25, .beyond = SHOWS_THE_LAST},
        {"/log/day-%ld.html", 1, .beyond = ONLY_LINKS_BACK},
        {"/?photo=%ld", 1, ONLY_LINKS_BACK, "/m/%ld.jpg"},
        {"/?n=%ld", 1, .beyond = FAILS},
    };
    static const char *const starts[] = {"/?n=0", "/?offset=0", "/log/day-0.html", "/?photo=0",
                                         "/?n=0"};
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        sim_expect_whole((sim_plan){starts[i], serve_chain, &rows[i], .requests = LAST + 1});
}

Test(series, are_followed_down_to_zero)
{
    static const chain site = {"/?n=%ld", 1, .beyond = NOT_FOUND};
    sim_expect_whole((sim_plan){"/?n=2999", serve_chain, &site, .requests = LAST + 1});
}

Test(series, keep_their_images_though_empty_pages_follow_without_end)
{
    static const chain site = {"/?photo=%ld", 1, GOES_ON_EMPTY, "/m/%ld.jpg"};
    sim_expect_cut((sim_plan){"/?photo=0", serve_chain, &site, LAST + 1, .requests = 7000});
}

static void serve_chapters(sim_page *page)
{
    uint64_t number = 0;
    while (number < 600 && !strstr(page->target, sim_word(page, number)))
        number++;
    sim_title(page, "Manual");
    sm_buf_printf(&page->navigation, "Chapter %s\n", sim_word(page, number + 1000));
    if (number < 599)
        sim_link(page, "/book/%s", sim_word(page, number + 1));
}

Test(series, that_differ_in_their_navigation_are_new)
{
    sm_arena arena = {0};
    sm_buf start = {0};
    sm_buf_printf(&start, "/book/%s", sim_word(&(sim_page){.arena = &arena}, 0));
    sim_expect_whole((sim_plan){sm_buf_text(&start), serve_chapters, .requests = 600});
    sm_buf_deinit(&start);
    sm_arena_deinit(&arena);
}

/* Each page links to the next by a counter, a month or a code, and has one thing with that code. */
typedef struct generator {
    const char *start;
    void (*add)(sim_page *page, const char *format, ...);
    const char *format;
} generator;

SIM_PRINTF static void add_navigation(sim_page *page, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    sm_buf_vprintf(&page->navigation, format, args);
    va_end(args);
}

static void serve_generated(sim_page *page)
{
    const generator *site = page->site;
    const char *code = sim_word(page, sm_hash(sm_str_of(page->target)));
    long month = 12 * sim_number_after(page, "/cal/", 0) + sim_number_after(page, "-", 0);
    if (strstr(page->target, ".pdf")) {
        page->record.content_type = SM_STR("application/pdf");
        return;
    }
    sim_title(page, "Results");
    site->add(page, site->format, code);
    if (sim_is_under(page, "/cal/"))
        sim_link(page, "/cal/%ld-%02ld", month / 12, month % 12 + 1);
    else if (sim_is_under(page, "/list"))
        sim_link(page, "?page=%ld", sim_number_after(page, "=", 0) + 1);
    else
        sim_link(page, "/item/%s", code);
}

Test(series, end_if_made_up_urls_bring_as_much)
{
    static const char *const starts[] = {"/list?page=1", "/cal/2026-01", "/item/abcdefghijkl"};
    for (size_t i = 0; i < SM_COUNT(starts); i++) {
        const generator rows[] = {
            {starts[i], sim_line, "Quote Z9_%s-x if you write to us"},
            {starts[i], add_navigation, "Visit %s"},
            {starts[i], sim_title, "Visit %s"},
            {starts[i], sim_image, "/charts/%s.png"},
            {starts[i], sim_link, "/print/%s.pdf"},
        };
        for (size_t j = 0; j < SM_COUNT(rows); j++)
            sim_expect_cut((sim_plan){starts[i], serve_generated, &rows[j], .requests = 900});
    }
}

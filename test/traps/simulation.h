/* Whole crawls of made-up sites, in memory, with the trap guard asked as the engine asks it. */
#ifndef TEST_TRAPS_SIMULATION_H
#define TEST_TRAPS_SIMULATION_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

#define SIM_ORIGIN "http://site.test"
#define SIM_PRINTF __attribute__((format(printf, 2, 3)))

/* The page being served. A site sets fields of `record` itself, or calls the functions below. */
typedef struct sim_page {
    const char *target; /* path and query */
    const void *site;
    uint64_t serial; /* of the request, for clocks and tokens */
    sm_page record;
    sm_url url;
    sm_arena *arena;
    sm_buf text;
    sm_buf navigation;
    sm_buf links;
    sm_str article;
} sim_page;

void sim_title(sim_page *page, const char *format, ...) SIM_PRINTF;
void sim_line(sim_page *page, const char *format, ...) SIM_PRINTF;
void sim_link(sim_page *page, const char *format, ...) SIM_PRINTF;
void sim_image(sim_page *page, const char *format, ...) SIM_PRINTF;
void sim_canonical(sim_page *page, const char *format, ...) SIM_PRINTF;
void sim_redirect(sim_page *page, const char *format, ...) SIM_PRINTF;

/* Adds text that only this name gives. */
void sim_prose(sim_page *page, const char *format, ...) SIM_PRINTF;

/* The same, and counts the name among the crawl's articles. */
void sim_article(sim_page *page, const char *format, ...) SIM_PRINTF;

/* Letters that only `number` gives. */
const char *sim_word(sim_page *page, uint64_t number);

/* The number that follows the first `label` in the target, or `otherwise`. */
long sim_number_after(const sim_page *page, const char *label, long otherwise);

bool sim_is_under(const sim_page *page, const char *prefix);

typedef struct sim_plan {
    const char *start;
    void (*serve)(sim_page *page);
    const void *site;
    size_t articles; /* that the crawl must find */
    size_t requests; /* besides those for the three pages of the menu */

    const char *robots;  /* of every page */
    const char *sitemap; /* the format of its entries, which are read late */
    long sitemap_entries;
    const char *crawl_family;
} sim_plan;

/*
 * Each crawls the site in several ways: in order; with replies in a seeded random order; killed and
 * resumed; and shared by three processes. The last two may spend more requests in a trap.
 */

/* Expects exactly the plan's requests, and no skip. */
void sim_expect_whole(sim_plan plan);

/* Expects at most the plan's requests, all its articles, and a cut that is reported in full. */
void sim_expect_cut(sim_plan plan);

#endif

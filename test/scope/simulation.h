/* Whole crawls of generated sites, in memory, with the trap guard asked as the engine asks it. */
#ifndef TEST_SCOPE_SIMULATION_H
#define TEST_SCOPE_SIMULATION_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

#define SIM_ORIGIN "http://site.test"

/* The page being served. */
typedef struct sim_page {
    const char *target; /* path and query */
    const void *site;
    char title[64];
    sm_url url;
    sm_arena arena;
    sm_buf links;
} sim_page;

typedef void sim_serve(sim_page *page);

typedef struct sim_result {
    size_t requests;
    size_t cuts;
    bool ended;      /* false if it was given up */
    char rule[2048]; /* from the first advice */
} sim_result;

typedef struct sim_plan {
    const char *start;
    sim_serve *serve;
    const void *site;
    size_t give_up_after;
    const char *exclude; /* used instead of the guard */
} sim_plan;

void sim_link(sim_page *page, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The number that follows the first `label` in the target, or `otherwise`. */
long sim_number_after(const sim_page *page, const char *label, long otherwise);

/* Breadth first. "/" links to the start and to two ordinary pages, as every other page does. */
sim_result sim_crawl(sim_plan plan);

/* Also checks that the proposed rule would end the crawl by itself, and spares ordinary pages. */
void sim_expect_trap(sim_plan plan);

/* Expects exactly so many pages, besides the three ordinary ones, and no cut. */
void sim_expect_whole(sim_plan plan, size_t pages);

#endif

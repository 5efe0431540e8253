/* robots.txt by RFC 9309. A parsed file is immutable, so threads may share it. */
#ifndef SM_ROBOTS_ROBOTS_H
#define SM_ROBOTS_ROBOTS_H

#include "sitemapper/core.h"

/* What lies beyond is ignored; the RFC asks for 500 KiB at least. */
#define SM_ROBOTS_MAX_BYTES (2 << 20)

/* Why a URL that the user named was not asked for. */
#define SM_ROBOTS_FORBID SM_STR("robots.txt forbids it (see --ignore-robots)")

typedef struct sm_robots sm_robots;

/* Keeps the rules that bind the product `token`. NULL when memory ran out. */
sm_robots *sm_robots_parse(sm_str text, const char *token);
void sm_robots_free(sm_robots *robots);

/* `target` is a path with its query. */
bool sm_robots_allows(const sm_robots *robots, sm_str target);

/* 0 when none is set. */
double sm_robots_crawl_delay_s(const sm_robots *robots);

/* The Sitemap lines' values, as written. */
sm_list sm_robots_sitemaps(const sm_robots *robots);

#endif

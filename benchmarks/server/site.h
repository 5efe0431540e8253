/*
 * A site of any size, computed from page numbers. Page 0 is "/", and the pages form a tree.
 * Each has 46 links: site-wide navigation, its parent, children and neighbours, and a few far away.
 */
#ifndef SM_BENCH_SITE_H
#define SM_BENCH_SITE_H

#include "base/buf.h"

#define SITE_URLS_PER_SITEMAP 50000

typedef struct site {
    uint64_t pages;
    uint64_t page_bytes;    /* running text fills each page to about this size */
    uint64_t private_links; /* further links on each page, all distinct, that robots.txt forbids */
    bool sitemaps;          /* links lead only to the first pages, and sitemaps list them all */
    bool validators;        /* pages have an ETag, and sitemaps a lastmod */
    bool has_changed;       /* one page in a hundred */
    char origin[32];
    sm_buf prose;
} site;

/* Call once the settings above are in place. */
void site_init(site *self);

/* Finds the page whose path is exactly `target`. `scratch` is overwritten. */
bool site_find_page(const site *self, sm_str target, sm_buf *scratch, uint64_t *page);

bool site_page_has_changed(const site *self, uint64_t page);

void site_write_page(const site *self, uint64_t page, sm_buf *out);
void site_write_robots(const site *self, sm_buf *out);
void site_write_sitemap_index(const site *self, sm_buf *out);
void site_write_sitemap(const site *self, uint64_t part, sm_buf *out);

#endif

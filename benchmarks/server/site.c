#include "site.h"

#include <inttypes.h>

#include "base/hash.h"

enum {
    NAVIGATION_LINKS = 20,
    CHILDREN = 10,
    CHILD_AND_NEIGHBOUR_LINKS = 20,
    SCATTERED_LINKS = 5,
    LINKS = NAVIGATION_LINKS + 1 + CHILD_AND_NEIGHBOUR_LINKS + SCATTERED_LINKS,
    PROSE_SPARE_BYTES = 256 * 1024, /* lets pages start their text in different places */
};

#define SITEMAP_HEAD(root)                                                                         \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<" root                                           \
    " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n"

static const char *const sections[] = {"guides", "shop",   "news",   "reference",
                                       "blog",   "places", "people", "archive"};
static const char *const words[] = {
    "amber",  "basin",  "cedar", "delta",  "ember",  "field",   "grove",  "harbour",
    "island", "jetty",  "kiln",  "ledge",  "meadow", "north",   "oak",    "pine",
    "quarry", "river",  "stone", "trail",  "upland", "valley",  "willow", "yard",
    "bridge", "canyon", "dune",  "forest", "garden", "heather", "inlet",  "lake"};

static uint64_t scramble(uint64_t number, uint64_t seed)
{
    return XXH3_64bits_withSeed(&number, sizeof number, seed);
}

static const char *word(uint64_t number, uint64_t seed)
{
    return words[scramble(number, seed) % SM_COUNT(words)];
}

static void add_name(sm_buf *out, uint64_t page, char separator)
{
    sm_buf_add_text(out, word(page, 1));
    sm_buf_add_char(out, separator);
    sm_buf_add_text(out, word(page, 2));
}

static void add_path(sm_buf *out, uint64_t page)
{
    sm_buf_add_char(out, '/');
    if (page == 0)
        return;
    sm_buf_add_text(out, sections[scramble(page, 0) % SM_COUNT(sections)]);
    sm_buf_add_char(out, '/');
    add_name(out, page, '-');
    sm_buf_add_char(out, '-');
    sm_buf_add_u64(out, page);
    sm_buf_add_text(out, ".html");
}

bool site_find_page(const site *self, sm_str target, sm_buf *scratch, uint64_t *page)
{
    *page = 0;
    for (size_t i = 0; i < target.len; i++) {
        if (sm_is_digit(target.ptr[i]))
            *page = *page * 10 + (uint64_t)(target.ptr[i] - '0');
    }
    sm_buf_reset(scratch);
    add_path(scratch, *page);
    return *page < self->pages && sm_str_equal(sm_buf_str(scratch), target);
}

/* One line, so that a page can take any run of whole lines. */
static void add_paragraph(sm_buf *out, uint64_t number)
{
    static const struct {
        const char *before, *after;
    } styles[] = {{"<em>", "</em>"},
                  {"<strong>", "</strong>"},
                  {"<code>", "</code>"},
                  {"<span class=\"term\">", "</span>"},
                  {"&ldquo;", "&rdquo;"},
                  {"", ","},
                  {"", "."},
                  {"the ", "\u2019s"}};
    sm_buf_add_text(out, "<p class=\"text\">The");
    for (uint64_t left = 15 + scramble(number, 0) % 30; left > 0; left--) {
        const char *text = word(number, left);
        uint64_t style = scramble(left, number) % (3 * SM_COUNT(styles));
        if (style < SM_COUNT(styles))
            sm_buf_printf(out, " %s%s%s", styles[style].before, text, styles[style].after);
        else
            sm_buf_printf(out, " %s", text);
    }
    sm_buf_add_text(out, ".</p>\n");
}

void site_init(site *self)
{
    size_t wanted = self->page_bytes + PROSE_SPARE_BYTES;
    for (uint64_t n = 0; self->prose.len < wanted && !self->prose.failed; n++)
        add_paragraph(&self->prose, n);
}

static void add_prose(const site *self, uint64_t page, size_t bytes, sm_buf *out)
{
    sm_str text = sm_str_drop(sm_buf_str(&self->prose), scramble(page, 3) % PROSE_SPARE_BYTES);
    sm_str_cut(&text, '\n');
    text = sm_str_take(text, bytes);
    const char *last_break = text.len ? memrchr(text.ptr, '\n', text.len) : NULL;
    if (last_break)
        sm_buf_add(out, sm_str_between(text.ptr, last_break + 1));
}

/* Where the link at `place` on `page` leads, before wrapping around at the site's size. */
static uint64_t link_target(const site *self, uint64_t page, uint64_t place)
{
    if (place < NAVIGATION_LINKS || self->sitemaps)
        return place;
    if (place == NAVIGATION_LINKS)
        return page ? (page - 1) / CHILDREN : 0;
    place -= NAVIGATION_LINKS;
    if (place > CHILD_AND_NEIGHBOUR_LINKS)
        return scramble(page, place);
    if (place <= CHILDREN && page * CHILDREN + place < self->pages)
        return page * CHILDREN + place;
    uint64_t distance = (CHILD_AND_NEIGHBOUR_LINKS - place) / 2 + 1;
    return place % 2 ? page + distance : page + self->pages - distance;
}

static void add_links(const site *self, uint64_t page, uint64_t from, uint64_t to, sm_buf *out)
{
    for (uint64_t place = from; place < to; place++) {
        uint64_t target = link_target(self, page, place) % self->pages;
        sm_buf_add_text(out, "<li><a href=\"");
        add_path(out, target);
        sm_buf_add_text(out, "\">");
        add_name(out, target, ' ');
        sm_buf_add_text(out, "</a>\n");
    }
}

static void add_private_links(const site *self, uint64_t page, sm_buf *out)
{
    for (uint64_t i = 0; i < self->private_links; i++) {
        sm_buf_add_text(out, "<li><a href=\"/private/");
        sm_buf_add_u64(out, page * self->private_links + i);
        sm_buf_add_text(out, "\">members</a>\n");
    }
}

static void add_head(uint64_t page, sm_buf *out)
{
    sm_buf_add_text(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                         "<title>");
    add_name(out, page, ' ');
    sm_buf_add_char(out, ' ');
    sm_buf_add_u64(out, page);
    sm_buf_add_text(out, " &middot; Atlas</title>\n<meta name=\"description\" content=\"About ");
    add_name(out, page, ' ');
    sm_buf_add_text(out, ".\">\n<link rel=\"canonical\" href=\"");
    add_path(out, page);
    sm_buf_add_text(out, "\">\n<link rel=\"stylesheet\" href=\"/static/site.css\">\n"
                         "<script src=\"/static/site.js\" defer></script></head>\n");
}

bool site_page_has_changed(const site *self, uint64_t page)
{
    return self->has_changed && page % 100 == 37;
}

void site_write_page(const site *self, uint64_t page, sm_buf *out)
{
    static const char end[] = "</main><footer>&copy; Atlas</footer></body></html>\n";
    add_head(page, out);
    sm_buf_add_text(out, "<body><nav><img src=\"/static/logo.svg\" alt=\"Atlas\"><ul>\n");
    add_links(self, page, 0, NAVIGATION_LINKS, out);
    sm_buf_add_text(out, "</ul></nav>\n<aside><ul class=\"related\">\n");
    add_links(self, page, NAVIGATION_LINKS, LINKS, out);
    add_private_links(self, page, out);
    sm_buf_add_text(out, "</ul></aside>\n<main><h1>");
    add_name(out, page, ' ');
    sm_buf_add_text(out, site_page_has_changed(self, page) ? ", revised</h1>\n" : "</h1>\n");
    if (out->len + sizeof end < self->page_bytes)
        add_prose(self, page, self->page_bytes - out->len - sizeof end, out);
    sm_buf_add_text(out, end);
}

void site_write_robots(const site *self, sm_buf *out)
{
    sm_buf_add_text(out, "User-agent: *\nDisallow: /private/\n");
    if (self->sitemaps)
        sm_buf_printf(out, "Sitemap: %s/sitemap.xml\n", self->origin);
}

void site_write_sitemap_index(const site *self, sm_buf *out)
{
    sm_buf_add_text(out, SITEMAP_HEAD("sitemapindex"));
    for (uint64_t part = 0; part * SITE_URLS_PER_SITEMAP < self->pages; part++)
        sm_buf_printf(out, "<sitemap><loc>%s/sitemaps/%" PRIu64 "</loc></sitemap>\n", self->origin,
                      part);
    sm_buf_add_text(out, "</sitemapindex>\n");
}

void site_write_sitemap(const site *self, uint64_t part, sm_buf *out)
{
    uint64_t first = part * SITE_URLS_PER_SITEMAP;
    sm_buf_add_text(out, SITEMAP_HEAD("urlset"));
    for (uint64_t page = first; page < SM_MIN(first + SITE_URLS_PER_SITEMAP, self->pages); page++) {
        sm_buf_add_text(out, "<url><loc>");
        sm_buf_add_text(out, self->origin);
        add_path(out, page);
        sm_buf_add_text(out, "</loc>");
        if (self->validators)
            sm_buf_printf(out, "<lastmod>%d-01-01</lastmod>",
                          site_page_has_changed(self, page) ? 2100 : 2020);
        sm_buf_add_text(out, "</url>\n");
    }
    sm_buf_add_text(out, "</urlset>\n");
}

/* Serves the generated site on loopback, and counts how often each page is asked for. */
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "site.h"
#include "support/http_server.h"

#define CONTENT_TYPE(type) "Content-Type: " type "\r\n"
#define TAGGED(tag)        CONTENT_TYPE("text/html; charset=utf-8") "ETag: " tag "\r\n"
#define OLD_TAG            "\"5e0be100-8000\""
#define NEW_TAG            "\"6b3a9f00-8009\""

static const char usage[] =
    "usage: site-server [OPTION]...\n"
    "Serves a generated site on 127.0.0.1, and prints its URL.\n"
    "  --port N           0 picks a free one (default)\n"
    "  --pages N          size of the site (10000)\n"
    "  --page-bytes N     size of a page (4096)\n"
    "  --latency-ms N     wait before each page (0)\n"
    "  --private-links N  URLs on each page that robots.txt forbids (0)\n"
    "  --sitemaps         list the pages in sitemaps instead of linking to them\n"
    "  --validators       give ETags and lastmod dates; GET /-/change changes 1% of the pages\n"
    "GET /-/counts reports the requests so far as JSON, and /-/reset forgets them.\n";

enum {
    TENTHS = 10
};

typedef struct tally {
    uint64_t requests;            /* for pages */
    uint64_t distinct;            /* pages */
    uint64_t strays;              /* requests that got a 404 */
    uint64_t sent_bytes;          /* of all replies, with their headers */
    int64_t tenth_us[TENTHS + 1]; /* when the first page, then each tenth of the site, was asked */
} tally;

typedef struct app {
    site site;
    uint64_t port;
    uint64_t latency_ms;
    bool *asked; /* by page */
    tally tally;
    sm_buf body;
} app;

static void count_request(app *self, uint64_t page)
{
    tally *t = &self->tally;
    t->requests++;
    if (self->asked[page])
        return;
    self->asked[page] = true;
    t->distinct++;
    int64_t *reached_us = &t->tenth_us[t->distinct * TENTHS / self->site.pages];
    if (!*reached_us)
        *reached_us = sm_now_us();
}

static void write_counts(const tally *t, sm_buf *out)
{
    sm_buf_printf(out, "{\"requests\":%" PRIu64 ",\"distinct\":%" PRIu64 ",\"strays\":%" PRIu64,
                  t->requests, t->distinct, t->strays);
    sm_buf_printf(out, ",\"sent_bytes\":%" PRIu64, t->sent_bytes);
    sm_buf_add_text(out, ",\"tenth_seconds\":[");
    for (int i = 1; i <= TENTHS && t->tenth_us[i - 1] && t->tenth_us[i]; i++) {
        double seconds = (double)(t->tenth_us[i] - t->tenth_us[i - 1]) / SM_US_PER_S;
        sm_buf_printf(out, "%s%f", i > 1 ? "," : "", seconds);
    }
    sm_buf_add_text(out, "]}\n");
}

/* Writes what is not a page and returns its headers, or NULL if there is no such thing. */
static const char *write_other(app *self, sm_str target)
{
    const sm_str sitemaps = SM_STR("/sitemaps/");
    uint64_t part;
    if (sm_str_equal(target, SM_STR("/robots.txt"))) {
        site_write_robots(&self->site, &self->body);
        return CONTENT_TYPE("text/plain");
    }
    if (sm_str_equal(target, SM_STR("/sitemap.xml"))) {
        site_write_sitemap_index(&self->site, &self->body);
        return CONTENT_TYPE("application/xml");
    }
    if (sm_str_starts_with(target, sitemaps) &&
        sm_str_to_u64(sm_str_drop(target, sitemaps.len), &part)) {
        site_write_sitemap(&self->site, part, &self->body);
        return CONTENT_TYPE("application/xml");
    }
    if (sm_str_starts_with(target, SM_STR("/static/")))
        return CONTENT_TYPE("application/octet-stream");
    if (sm_str_equal(target, SM_STR("/-/counts"))) {
        write_counts(&self->tally, &self->body);
        return CONTENT_TYPE("application/json");
    }
    if (sm_str_equal(target, SM_STR("/-/change"))) {
        self->site.has_changed = true;
        return CONTENT_TYPE("text/plain");
    }
    if (sm_str_equal(target, SM_STR("/-/reset"))) {
        memset(self->asked, 0, self->site.pages * sizeof *self->asked);
        self->tally = (tally){0};
        return CONTENT_TYPE("text/plain");
    }
    return NULL;
}

static void respond_with_page(app *self, uint64_t page, http_exchange *exchange)
{
    const char *headers = CONTENT_TYPE("text/html; charset=utf-8");
    if (self->site.validators) {
        bool is_new = site_page_has_changed(&self->site, page);
        if (sm_str_contains(exchange->headers, is_new ? SM_STR(NEW_TAG) : SM_STR(OLD_TAG))) {
            sm_buf_printf(exchange->response, "HTTP/1.1 304 Not Modified\r\nETag: %s\r\n\r\n",
                          is_new ? NEW_TAG : OLD_TAG);
            return;
        }
        headers = is_new ? TAGGED(NEW_TAG) : TAGGED(OLD_TAG);
    }
    site_write_page(&self->site, page, &self->body);
    http_respond(exchange, 200, headers, sm_buf_str(&self->body));
}

static void handle(void *context, http_exchange *exchange)
{
    app *self = context;
    uint64_t page;
    size_t before = exchange->response->len;
    bool is_page = site_find_page(&self->site, exchange->target, &self->body, &page);
    sm_buf_reset(&self->body);
    if (is_page) {
        /* sitemapper now and then asks for a page again, to see that the site is answering. */
        if (!self->asked[page] || !sm_str_contains(exchange->headers, SM_STR("no-cache")))
            count_request(self, page);
        respond_with_page(self, page, exchange);
        exchange->delay_ms = (int)self->latency_ms;
    } else {
        const char *headers = write_other(self, exchange->target);
        self->tally.strays += !headers;
        http_respond(exchange, headers ? 200 : 404, headers ? headers : "",
                     sm_buf_str(&self->body));
    }
    self->tally.sent_bytes += exchange->response->len - before;
}

static bool parse_options(app *self, int argc, char **argv)
{
    static const struct option options[] = {
        {.name = "port", .has_arg = required_argument},
        {.name = "pages", .has_arg = required_argument},
        {.name = "page-bytes", .has_arg = required_argument},
        {.name = "latency-ms", .has_arg = required_argument},
        {.name = "private-links", .has_arg = required_argument},
        {.name = "sitemaps", .val = 's'},
        {.name = "validators", .val = 'v'},
        {0},
    };
    uint64_t *const numbers[] = {&self->port, &self->site.pages, &self->site.page_bytes,
                                 &self->latency_ms, &self->site.private_links};
    int found, index;
    while ((found = getopt_long(argc, argv, "", options, &index)) != -1) {
        if (found == 's')
            self->site.sitemaps = true;
        else if (found == 'v')
            self->site.validators = true;
        else if (found != 0 || !sm_str_to_u64(sm_str_of(optarg), numbers[index]))
            return false;
    }
    return optind == argc && self->site.pages > 0 && self->port <= UINT16_MAX;
}

static void allow_many_connections(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int main(int argc, char **argv)
{
    static app self = {.site = {.pages = 10000, .page_bytes = 4096}};
    if (!parse_options(&self, argc, argv)) {
        fputs(usage, stderr);
        return 2;
    }
    allow_many_connections();
    site_init(&self.site);
    self.asked = calloc(self.site.pages, sizeof *self.asked);
    if (!self.asked || self.site.prose.failed)
        errx(1, "out of memory");
    http_server *server = http_server_new("127.0.0.1", (int)self.port, handle, &self);
    if (!server)
        err(1, "cannot listen");
    snprintf(self.site.origin, sizeof self.site.origin, "http://127.0.0.1:%d",
             http_server_port(server));
    printf("%s/\n", self.site.origin);
    fflush(stdout);
    http_server_run(server);
}

/* sitemap.xml: which pages it lists. They wait by origin, and the files are written at the end. */
#include <curl/curl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"
#include "export/filter.h"
#include "export/formats.h"
#include "export/sitemap_files.h"
#include "page/directives.h"
#include "page/predicates.h"
#include "parse/url/route.h"
#include "parse/url/url.h"
#include "store/output/escape.h"

enum {
    MAX_URL_CHARACTERS = 2047,
    /* Reproducible builds date their files 1970, 1980 or 1985. */
    FIRST_YEAR_OF_THE_WEB = 1990,
    CLOCK_SKEW_S = 24 * 60 * 60,
};

/* Why a URL is not listed. */
typedef enum omission {
    NO_PAGE,
    NOINDEX,
    NAMES_ANOTHER,
    TOO_LONG,
    FILTERED,
    OMISSION_COUNT
} omission;

typedef struct sitemap {
    sm_format_options options;
    sm_export_filter filter;
    sm_interner start_sites;
    sm_url first_start; /* zeroed if there is none */
    sm_buf base;        /* from --sitemap-base */
    sm_sitemap_files files;
    uint64_t omitted[OMISSION_COUNT];
    sm_buf uri; /* of the page at hand, as is the next */
    sm_buf entry;
} sitemap;

/* A link check also records other sites' pages, whose links it does not read. */
static bool is_foreign(const sitemap *self, const sm_page *page, const sm_url *url)
{
    return (page->extras & SM_EXTRA_REFERENCES) && !page->link_count &&
           sm_interner_find(&self->start_sites, sm_url_site(url)) == SM_NOT_INTERNED;
}

/* Browsers leave characters such as '[' and '|' as they are, and the protocol does not. */
static void add_uri(sm_buf *buf, const sm_url *url, sm_str target)
{
    sm_buf_add(buf, sm_url_origin(url));
    sm_uri_add_target(buf, target);
}

static sm_status sitemap_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    sitemap *self = context;
    for (size_t i = info->start_urls.count; i--;) {
        if (sm_url_split(sm_str_of(info->start_urls.items[i]), &self->first_start))
            sm_interner_add(&self->start_sites, sm_url_site(&self->first_start));
    }
    if (self->start_sites.failed)
        return sm_fail_memory(error);
    return sm_sitemap_files_open(&self->files, &self->options, error);
}

static omission why_not_indexable(const sm_page *page)
{
    if (page->status != 200 || !sm_page_is_readable(page))
        return NO_PAGE;
    return sm_page_is_noindex(page, NULL) ? NOINDEX : NAMES_ANOTHER;
}

/* Search engines stop trusting a site's lastmod if it is not accurate. */
static void add_lastmod(sm_buf *entry, const sm_page *page)
{
    char text[48];
    if (!page->last_modified.len || page->modified_now)
        return;
    snprintf(text, sizeof text, "%.*s", SM_STR_ARG(page->last_modified));
    time_t modified = curl_getdate(text, NULL);
    struct tm utc;
    if (modified > time(NULL) + CLOCK_SKEW_S || !gmtime_r(&modified, &utc) ||
        utc.tm_year + 1900 < FIRST_YEAR_OF_THE_WEB)
        return;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &utc);
    sm_buf_printf(entry, "<lastmod>%s</lastmod>", text);
}

static sm_status sitemap_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    sitemap *self = context;
    sm_url url;
    /* Search engines take a hash route for the document that it belongs to. */
    if (!sm_url_split(page->url, &url) || is_foreign(self, page, &url) ||
        sm_url_has_route(page->url))
        return SM_OK;
    bool passes;
    sm_status status = sm_export_filter_test(&self->filter, page->url, &passes, error);
    if (!page->indexable || !passes) {
        self->omitted[page->indexable ? FILTERED : why_not_indexable(page)]++;
        return status;
    }
    sm_buf_reset(&self->uri);
    add_uri(&self->uri, &url, sm_url_target(&url));
    if (self->uri.failed)
        return sm_fail_memory(error);
    if (self->uri.len > MAX_URL_CHARACTERS) {
        self->omitted[TOO_LONG]++;
        return SM_OK;
    }
    sm_buf_reset(&self->entry);
    sm_buf_add_text(&self->entry, "<url><loc>");
    sm_xml_add_text(&self->entry, sm_buf_str(&self->uri));
    sm_buf_add_text(&self->entry, "</loc>");
    add_lastmod(&self->entry, page);
    sm_buf_add_text(&self->entry, "</url>\n");
    return self->entry.failed ? sm_fail_memory(error)
                              : sm_sitemap_files_add(&self->files, sm_url_origin(&url),
                                                     sm_buf_str(&self->entry), error);
}

static sm_str bare_site(sm_str origin)
{
    sm_str_cut(&origin, '/');
    return sm_str_drop(origin, sm_str_starts_with(origin, SM_STR("/www.")) ? strlen("/www.") : 1);
}

/* How strongly the user asked for this origin: by --sitemap-base, or by the first start URL. */
static int preference(const sitemap *self, sm_str origin)
{
    sm_url base;
    if (sm_url_split(sm_buf_str(&self->base), &base) && sm_str_equal(origin, sm_url_origin(&base)))
        return 3;
    sm_str start = sm_url_origin(&self->first_start);
    return sm_str_equal(origin, start) + sm_str_equal(bare_site(origin), bare_site(start));
}

static uint32_t choose_main_origin(const sitemap *self)
{
    const sm_sitemap_files *files = &self->files;
    uint32_t best = 0;
    for (uint32_t id = 1; id < sm_url_table_count(&files->origins); id++) {
        int lead = preference(self, sm_url_table_url(&files->origins, id)) -
                   preference(self, sm_url_table_url(&files->origins, best));
        if (lead ? lead > 0
                 : sm_sitemap_entries_of(files, id)->lines.count >
                       sm_sitemap_entries_of(files, best)->lines.count)
            best = id;
    }
    return best;
}

/* The protocol's schema demands at least one URL. */
static sm_status fail_empty(const sitemap *self, sm_error *error)
{
    static const char *const causes[OMISSION_COUNT] = {
        [NO_PAGE] = "not HTML with status 200",
        [NOINDEX] = "noindex",
        [NAMES_ANOTHER] = "with another URL as canonical or refresh target",
        [TOO_LONG] = "with a URL that is too long",
        [FILTERED] = "left out by --include or --exclude",
    };
    SM_SCOPED(sm_buf) list = {0};
    for (omission why = 0; why < OMISSION_COUNT; why++) {
        uint64_t count = self->omitted[why];
        if (count)
            sm_buf_printf(&list, "%s%" PRIu64 " %s", list.len ? ", " : "", count, causes[why]);
    }
    return sm_fail(error, SM_ERR_LIMIT, "no sitemap was written, as no page is indexable: %s",
                   list.len ? sm_buf_text(&list) : "the crawl is empty");
}

static sm_status sitemap_finish(void *context, const sm_stats *stats, sm_error *error)
{
    sitemap *self = context;
    bool succeeded = sm_stats_succeeded(stats);
    if (!sm_url_table_count(&self->files.origins))
        return succeeded ? fail_empty(self, error) : SM_OK;
    return sm_sitemap_files_write(&self->files, choose_main_origin(self), sm_buf_str(&self->base),
                                  succeeded, error);
}

static void sitemap_destroy(void *context)
{
    sitemap *self = context;
    sm_sitemap_files_deinit(&self->files);
    sm_interner_deinit(&self->start_sites);
    sm_export_filter_deinit(&self->filter);
    sm_buf_deinit(&self->base);
    sm_buf_deinit(&self->uri);
    sm_buf_deinit(&self->entry);
    free(self);
}

static sm_status set_base(sitemap *self, const char *typed, sm_error *error)
{
    SM_SCOPED(sm_arena) arena = {0};
    sm_resolved base;
    sm_status status = sm_url_from_user(typed, &arena, &base, error);
    if (status == SM_OK)
        add_uri(&self->base, &base.url, sm_url_path(&base.url));
    return self->base.failed ? sm_fail_memory(error) : status;
}

sm_status sm_sitemap_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    static const sm_writer_ops ops = {
        .start = sitemap_start,
        .page = sitemap_page,
        .finish = sitemap_finish,
        .destroy = sitemap_destroy,
    };
    sitemap *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (sitemap){.options = *options};
    *out = (sm_writer){&ops, self};
    sm_status status = options->sitemap_base ? set_base(self, options->sitemap_base, error) : SM_OK;
    return status == SM_OK ? sm_export_filter_init(&self->filter, options, error) : status;
}

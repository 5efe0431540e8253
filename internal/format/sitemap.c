/*
 * sitemap.xml. It is written as a single file until it meets a limit of the protocol; that file
 * then becomes the first part, and an index of all parts takes its name at the end.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "format/formats.h"
#include "output/escape.h"
#include "output/output.h"
#include "page/directives.h"
#include "record/verdicts.h"
#include "url/url.h"

#define NAMESPACE   " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\""
#define PART_END    "</urlset>\n"
#define ENTRY_START "<url><loc>"

enum {
    MAX_PART_URLS = 50000,
    MAX_PART_BYTES = 52428800,
    MAX_URL_CHARACTERS = 2047,
};

typedef struct sitemap {
    sm_format_options options;
    const sm_crawl_info *info;
    sm_output output;
    sm_buf base; /* as XML text, ending in a slash */
    sm_buf path;
    size_t part;
    size_t urls_in_part;
} sitemap;

/* A link check also records other sites' pages. */
static bool is_foreign(const sitemap *self, const sm_page *page)
{
    sm_url url;
    if (!sm_url_split(page->url, &url))
        return true;
    if (!(page->extras & SM_EXTRA_REFERENCES) || page->link_count)
        return false;
    for (size_t i = 0; i < self->info->start_urls.count; i++) {
        sm_url start;
        if (sm_url_split(sm_str_of(self->info->start_urls.items[i]), &start) &&
            sm_str_equal(sm_url_site(&start), sm_url_site(&url)))
            return false;
    }
    return true;
}

static bool belongs(const sitemap *self, const sm_page *page)
{
    bool canonical = !page->canonical.len || sm_str_equal(page->canonical, page->url);
    return page->status == 200 && sm_page_is_readable(page) && canonical &&
           page->url.len <= MAX_URL_CHARACTERS && !sm_page_is_noindex(page) &&
           !is_foreign(self, page);
}

/* "out/sitemap.xml" gives "out/sitemap-2.xml". */
static const char *part_path(sitemap *self, size_t part)
{
    const char *path = self->options.output;
    const char *dot = strrchr(path, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot : strchr(path, '\0');
    sm_buf_reset(&self->path);
    sm_buf_printf(&self->path, "%.*s-%zu%s", (int)(extension - path), path, part, extension);
    return sm_buf_text(&self->path);
}

static sm_status open_part(sitemap *self, const char *path, sm_error *error)
{
    sm_status status = sm_output_open(&self->output, path, self->options.sources, error);
    sm_buf_add_text(&self->output.buf, SM_XML_DECLARATION "<urlset" NAMESPACE ">\n");
    self->part++;
    self->urls_in_part = 0;
    return status;
}

static sm_status close_part(sitemap *self, sm_error *error)
{
    sm_buf_add_text(&self->output.buf, PART_END);
    return sm_output_close(&self->output, error);
}

static sm_status make_first_part(sitemap *self, sm_error *error)
{
    const char *path = self->options.output;
    struct stat file;
    if (sm_output_is_stdout(path) || lstat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return sm_fail(error, SM_ERR_LIMIT,
                       "a sitemap of over 50,000 URLs or 50 MB must be split into several files; "
                       "name an ordinary file with -o");
    if (rename(path, part_path(self, 1)) != 0)
        return sm_fail_errno(error, "create", part_path(self, 1));
    return SM_OK;
}

static sm_status next_part(sitemap *self, sm_error *error)
{
    sm_status status = close_part(self, error);
    if (status == SM_OK && self->part == 1)
        status = make_first_part(self, error);
    return status == SM_OK ? open_part(self, part_path(self, self->part + 1), error) : status;
}

static void take_base_from(sitemap *self, sm_str entry)
{
    sm_url url;
    if (sm_url_split(sm_str_drop(entry, strlen(ENTRY_START)), &url))
        sm_buf_add(&self->base, sm_url_origin(&url));
    sm_buf_add_char(&self->base, '/');
}

static sm_status add_entry(sitemap *self, sm_str entry, sm_error *error)
{
    uint64_t bytes = self->output.written + self->output.buf.len + entry.len + sizeof PART_END;
    if (self->urls_in_part == MAX_PART_URLS || bytes > MAX_PART_BYTES) {
        sm_status status = next_part(self, error);
        if (status != SM_OK)
            return status;
    }
    if (!self->base.len)
        take_base_from(self, entry);
    sm_buf_add(&self->output.buf, entry);
    sm_buf_add_char(&self->output.buf, '\n');
    self->urls_in_part++;
    return SM_OK;
}

static void add_as_url_segment(sm_buf *buf, const char *name)
{
    for (; *name; name++) {
        if (sm_is_alnum(*name) || strchr("-._~", *name))
            sm_buf_add_char(buf, *name);
        else
            sm_buf_printf(buf, "%%%02X", (unsigned char)*name);
    }
}

static sm_status write_index(sitemap *self, sm_error *error)
{
    sm_status status =
        sm_output_open(&self->output, self->options.output, self->options.sources, error);
    if (status != SM_OK)
        return status;
    sm_buf *buf = &self->output.buf;
    sm_buf_add_text(buf, SM_XML_DECLARATION "<sitemapindex" NAMESPACE ">\n");
    for (size_t part = 1; part <= self->part; part++) {
        const char *path = part_path(self, part);
        const char *slash = strrchr(path, '/');
        sm_buf_printf(buf, "<sitemap><loc>%s", sm_buf_text(&self->base));
        add_as_url_segment(buf, slash ? slash + 1 : path);
        sm_buf_add_text(buf, "</loc></sitemap>\n");
    }
    sm_buf_add_text(buf, "</sitemapindex>\n");
    if (self->base.failed || self->path.failed)
        return sm_fail_memory(error);
    return sm_output_close(&self->output, error);
}

static sm_status sitemap_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    sitemap *self = context;
    self->info = info;
    return open_part(self, self->options.output, error);
}

static void *sitemap_local_new(void *context)
{
    (void)context;
    return calloc(1, sizeof(sm_buf));
}

static void sitemap_local_free(void *context, void *local)
{
    (void)context;
    sm_buf_deinit(local);
    free(local);
}

static sm_status sitemap_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    (void)error;
    if (belongs(context, page)) {
        sm_buf_add_text(local, ENTRY_START);
        sm_xml_add_text(local, page->url);
        sm_buf_add_text(local, "</loc></url>\n");
    }
    return SM_OK;
}

static sm_status sitemap_flush(void *context, void *local, sm_error *error)
{
    sitemap *self = context;
    sm_buf *entries = local;
    if (!self->output.name) /* another worker's flush has failed, and said why */
        return SM_OK;
    sm_status status = entries->failed ? sm_fail_memory(error) : SM_OK;
    for (sm_str rest = sm_buf_str(entries); rest.len && status == SM_OK;)
        status = add_entry(self, sm_str_cut(&rest, '\n'), error);
    sm_buf_reset(entries);
    return status == SM_OK ? sm_output_flush(&self->output, error) : status;
}

static sm_status sitemap_finish(void *context, const sm_stats *stats, sm_error *error)
{
    (void)stats;
    sitemap *self = context;
    sm_status status = close_part(self, error);
    return status == SM_OK && self->part > 1 ? write_index(self, error) : status;
}

static void sitemap_destroy(void *context)
{
    sitemap *self = context;
    sm_output_deinit(&self->output);
    sm_buf_deinit(&self->base);
    sm_buf_deinit(&self->path);
    free(self);
}

static sm_status set_base(sitemap *self, const char *typed, sm_error *error)
{
    sm_arena arena = {0};
    sm_resolved base;
    sm_status status = sm_url_from_user(typed, &arena, &base, error);
    if (status == SM_OK) {
        sm_xml_add_text(&self->base, sm_str_take(base.url.text, base.url.query_start));
        if (!sm_str_ends_with(sm_url_path(&base.url), SM_STR("/")))
            sm_buf_add_char(&self->base, '/');
    }
    sm_arena_deinit(&arena);
    return status;
}

sm_status sm_sitemap_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    static const sm_writer_ops ops = {
        .start = sitemap_start,
        .local_new = sitemap_local_new,
        .page = sitemap_page,
        .flush = sitemap_flush,
        .local_free = sitemap_local_free,
        .finish = sitemap_finish,
        .destroy = sitemap_destroy,
        .ignores_link_text = true,
    };
    sitemap *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (sitemap){.options = *options};
    sm_status status = options->sitemap_base ? set_base(self, options->sitemap_base, error) : SM_OK;
    if (status == SM_OK)
        *out = (sm_writer){&ops, self};
    else
        sitemap_destroy(self);
    return status;
}

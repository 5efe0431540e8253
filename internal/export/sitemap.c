/*
 * sitemap.xml. It is written as a single file until it meets a limit of the protocol; that file
 * then becomes the first part, and an index of all parts takes its name at the end.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/interner.h"
#include "export/formats.h"
#include "page/directives.h"
#include "page/verdicts.h"
#include "parse/url/url.h"
#include "store/output/escape.h"
#include "store/output/output.h"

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
    sm_interner start_sites;
    sm_output output;
    sm_buf base; /* as XML text, ending in a slash */
    sm_buf path;
    size_t parts;
    size_t urls_in_part;
    bool is_split;
} sitemap;

typedef struct worker {
    sm_buf entries; /* a line each */
    sm_buf uri;
} worker;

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

/* "out/sitemap.xml" gives "out/sitemap-2.xml". */
static const char *part_path(sitemap *self, size_t part)
{
    sm_str path = sm_str_of(self->options.output);
    size_t stem_bytes = path.len - sm_str_extension(path).len;
    sm_buf_reset(&self->path);
    sm_buf_printf(&self->path, "%.*s-%zu%s", (int)stem_bytes, path.ptr, part,
                  path.ptr + stem_bytes);
    return sm_buf_text(&self->path);
}

static sm_status open_part(sitemap *self, const char *path, sm_error *error)
{
    sm_status status = sm_output_open(&self->output, path, self->options.sources, error);
    if (status != SM_OK)
        return status;
    sm_buf_add_text(&self->output.buf, SM_XML_DECLARATION "<urlset" NAMESPACE ">\n");
    self->parts++;
    self->urls_in_part = 0;
    return SM_OK;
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
    const char *first = part_path(self, 1);
    sm_status status = sm_output_guard(first, self->options.sources, error);
    if (status == SM_OK && rename(path, first) != 0)
        status = sm_fail_errno(error, "create", first);
    self->is_split = status == SM_OK;
    return status;
}

static sm_status next_part(sitemap *self, sm_error *error)
{
    sm_status status = close_part(self, error);
    if (status == SM_OK && !self->is_split)
        status = make_first_part(self, error);
    return status == SM_OK ? open_part(self, part_path(self, self->parts + 1), error) : status;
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

static sm_status write_index(sitemap *self, sm_error *error)
{
    sm_status status =
        sm_output_open(&self->output, self->options.output, self->options.sources, error);
    if (status != SM_OK)
        return status;
    sm_buf *buf = &self->output.buf;
    sm_buf_add_text(buf, SM_XML_DECLARATION "<sitemapindex" NAMESPACE ">\n");
    for (size_t part = 1; part <= self->parts; part++) {
        const char *path = part_path(self, part);
        const char *slash = strrchr(path, '/');
        sm_buf_printf(buf, "<sitemap><loc>%s", sm_buf_text(&self->base));
        sm_uri_add_segment(buf, sm_str_of(slash ? slash + 1 : path));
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
    for (size_t i = 0; i < info->start_urls.count; i++) {
        sm_url url;
        if (sm_url_split(sm_str_of(info->start_urls.items[i]), &url))
            sm_interner_add(&self->start_sites, sm_url_site(&url));
    }
    if (self->start_sites.failed)
        return sm_fail_memory(error);
    return open_part(self, self->options.output, error);
}

static void *sitemap_local_new(void *context)
{
    (void)context;
    return calloc(1, sizeof(worker));
}

static void sitemap_local_free(void *context, void *state)
{
    (void)context;
    worker *local = state;
    sm_buf_deinit(&local->entries);
    sm_buf_deinit(&local->uri);
    free(local);
}

static sm_status sitemap_page(void *context, void *state, const sm_page *page, sm_error *error)
{
    worker *local = state;
    sm_url url;
    if (!sm_page_is_indexable(page, NULL) || !sm_url_split(page->url, &url) ||
        is_foreign(context, page, &url))
        return SM_OK;
    sm_buf_reset(&local->uri);
    add_uri(&local->uri, &url, sm_url_target(&url));
    if (local->uri.failed)
        return sm_fail_memory(error);
    if (local->uri.len <= MAX_URL_CHARACTERS) {
        sm_buf_add_text(&local->entries, ENTRY_START);
        sm_xml_add_text(&local->entries, sm_buf_str(&local->uri));
        sm_buf_add_text(&local->entries, "</loc></url>\n");
    }
    return SM_OK;
}

static sm_status sitemap_flush(void *context, void *state, sm_error *error)
{
    sitemap *self = context;
    worker *local = state;
    sm_buf *entries = &local->entries;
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
    sm_status status = self->output.name ? close_part(self, error) : SM_OK;
    return status == SM_OK && self->is_split ? write_index(self, error) : status;
}

static void sitemap_destroy(void *context)
{
    sitemap *self = context;
    sm_output_deinit(&self->output);
    sm_interner_deinit(&self->start_sites);
    sm_buf_deinit(&self->base);
    sm_buf_deinit(&self->path);
    free(self);
}

static sm_status set_base(sitemap *self, const char *typed, sm_error *error)
{
    sm_arena arena = {0};
    sm_buf uri = {0};
    sm_resolved base;
    sm_status status = sm_url_from_user(typed, &arena, &base, error);
    if (status == SM_OK) {
        add_uri(&uri, &base.url, sm_url_path(&base.url));
        if (!sm_str_ends_with(sm_url_path(&base.url), SM_STR("/")))
            sm_buf_add_char(&uri, '/');
        sm_xml_add_text(&self->base, sm_buf_str(&uri));
        if (uri.failed || self->base.failed)
            status = sm_fail_memory(error);
    }
    sm_buf_deinit(&uri);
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

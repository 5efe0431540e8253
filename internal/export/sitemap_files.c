#include "export/sitemap_files.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/file.h"
#include "export/formats.h"
#include "parse/url/percent.h"
#include "store/output/escape.h"
#include "store/output/output.h"

#define NAMESPACE   " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\""
#define LIST_START  SM_XML_DECLARATION "<urlset" NAMESPACE ">\n"
#define LIST_END    "</urlset>\n"
#define INDEX_START SM_XML_DECLARATION "<sitemapindex" NAMESPACE ">\n"
#define INDEX_END   "</sitemapindex>\n"

enum {
    MAX_LIST_URLS = 50000,
    MAX_ENTRY_BYTES = 52428800 - sizeof(LIST_START LIST_END), /* of one list */
    MAX_LABEL_BYTES = 150,
};

/* The sitemap of one origin, while it is written. Outputs are given by number, as they move. */
typedef struct writing {
    sm_sitemap_files *files;
    sm_str origin;
    sm_str base;
    size_t head; /* the only list, or the index */
    size_t list;
    uint64_t urls; /* in that list */
    uint64_t bytes;
} writing;

static size_t output_count(const sm_sitemap_files *files)
{
    return files->outputs.len / sizeof(sm_output);
}

static sm_output *output_at(const sm_sitemap_files *files, size_t index)
{
    return (sm_output *)files->outputs.data + index;
}

static sm_status add_output(sm_sitemap_files *files, const char *path, sm_error *error)
{
    sm_output *output = sm_buf_push(&files->outputs, sizeof *output);
    if (!output)
        return sm_fail_memory(error);
    *output = (sm_output){0};
    return sm_output_open(output, path, files->options->sources, error);
}

/* "out/sitemap.xml" with the label "2" gives "out/sitemap-2.xml". */
static sm_status add_output_beside(sm_sitemap_files *files, size_t other, const char *label,
                                   sm_error *error)
{
    sm_str name = sm_str_of(output_at(files, other)->name);
    size_t stem_bytes = name.len - sm_str_extension(name).len;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s-%s%s", (int)stem_bytes, name.ptr, label,
             name.ptr + stem_bytes);
    return add_output(files, path, error);
}

static sm_status end_file(writing *self, size_t index, const char *end, sm_error *error)
{
    sm_output *output = output_at(self->files, index);
    sm_buf_add_text(&output->buf, end);
    return sm_output_seal(output, error);
}

static sm_status begin_part(writing *self, sm_error *error)
{
    char number[24];
    snprintf(number, sizeof number, "%zu", ++self->list - self->head);
    self->urls = self->bytes = 0;
    sm_status status = add_output_beside(self->files, self->head, number, error);
    if (status != SM_OK)
        return status;
    sm_output *part = output_at(self->files, self->list);
    sm_buf_add_text(&part->buf, LIST_START);

    sm_buf *index = &output_at(self->files, self->head)->buf;
    sm_buf_add_text(index, "<sitemap><loc>");
    sm_xml_add_text(index, self->base.len ? self->base : self->origin);
    sm_buf_add_text(index, sm_str_ends_with(self->base, SM_STR("/")) ? "" : "/");
    sm_percent_add(index, sm_str_of(sm_path_name(part->name)), SM_URI_UNRESERVED);
    sm_buf_add_text(index, "</loc></sitemap>\n");
    return sm_output_write(output_at(self->files, self->head), index, error);
}

static sm_status write_next_entry(writing *self, sm_spool *lines, sm_error *error)
{
    sm_str line;
    sm_status status = sm_spool_pop(lines, &self->files->spill, &line, error);
    if (status == SM_OK &&
        (self->urls == MAX_LIST_URLS || self->bytes + line.len > MAX_ENTRY_BYTES)) {
        status = end_file(self, self->list, LIST_END, error);
        if (status == SM_OK)
            status = begin_part(self, error);
    }
    if (status != SM_OK)
        return status;
    self->urls++;
    self->bytes += line.len;
    sm_output *list = output_at(self->files, self->list);
    sm_buf_add(&list->buf, line);
    return sm_output_drain(list) ? SM_OK : sm_fail_again(&list->failure, error);
}

/* Devices and pipes have no folder for further files. */
static bool may_add_files(const sm_sitemap_files *files)
{
    return output_at(files, 0)->target != NULL;
}

/* To the output that was opened last. */
static sm_status write_origin(sm_sitemap_files *files, uint32_t id, sm_str base, sm_error *error)
{
    size_t head = output_count(files) - 1;
    writing self = {files, sm_url_table_url(&files->origins, id), base, .head = head, .list = head};
    sm_sitemap_entries *entries = sm_sitemap_entries_of(files, id);
    bool is_split = entries->lines.count > MAX_LIST_URLS || entries->bytes > MAX_ENTRY_BYTES;
    if (is_split && !may_add_files(files))
        return sm_fail(error, SM_ERR_LIMIT,
                       "a sitemap of over 50,000 URLs or 50 MB must be split into several files; "
                       "name an ordinary file with -o");
    sm_buf_add_text(&output_at(files, head)->buf, is_split ? INDEX_START : LIST_START);
    sm_status status = is_split ? begin_part(&self, error) : SM_OK;
    while (status == SM_OK && entries->lines.count)
        status = write_next_entry(&self, &entries->lines, error);
    if (status == SM_OK)
        status = end_file(&self, self.list, LIST_END, error);
    return status == SM_OK && is_split ? end_file(&self, head, INDEX_END, error) : status;
}

/* "https://example.com:8443" gives "https-example.com_8443". */
static void make_label(sm_str origin, uint32_t id, char label[NAME_MAX])
{
    sm_str scheme = sm_str_cut(&origin, ':');
    sm_str host = sm_str_take(sm_str_drop(origin, strlen("//")), MAX_LABEL_BYTES);
    int len = snprintf(label, NAME_MAX, "%.*s-%.*s", SM_STR_ARG(scheme), SM_STR_ARG(host));
    for (char *c = label; *c; c++)
        *c = (char)(sm_is_alnum(*c) || *c == '.' || *c == '-' ? *c : '_');
    if (host.len == MAX_LABEL_BYTES)
        snprintf(label + len, NAME_MAX - (size_t)len, "_%" PRIu32, id);
}

static sm_status write_other_origin(sm_sitemap_files *files, uint32_t id, sm_error *error)
{
    sm_str origin = sm_url_table_url(&files->origins, id);
    uint64_t count = sm_sitemap_entries_of(files, id)->lines.count;
    const char *outcome = "are left out; name a file with -o to get them beside it";
    const char *name = "";
    if (may_add_files(files)) {
        char label[NAME_MAX];
        make_label(origin, id, label);
        size_t head = output_count(files);
        sm_status status = add_output_beside(files, 0, label, error);
        if (status == SM_OK)
            status = write_origin(files, id, SM_ABSENT, error);
        if (status != SM_OK)
            return status;
        outcome = "go to ";
        name = output_at(files, head)->name;
    }
    sm_format_warn(files->options,
                   "a sitemap lists one origin, so the pages of %.*s (%" PRIu64 ") %s%s",
                   SM_STR_ARG(origin), count, outcome, name);
    return SM_OK;
}

sm_status sm_sitemap_files_write(sm_sitemap_files *files, uint32_t main, sm_str base,
                                 bool succeeded, sm_error *error)
{
    sm_status status = write_origin(files, main, base, error);
    for (uint32_t id = 0; id < sm_url_table_count(&files->origins) && status == SM_OK; id++) {
        if (id != main)
            status = write_other_origin(files, id, error);
    }
    bool stay_drafts = status != SM_OK;
    for (size_t i = 0; i < output_count(files); i++)
        stay_drafts |= !succeeded && output_at(files, i)->replaces;
    for (size_t i = 1; stay_drafts && i < output_count(files); i++) {
        const sm_output *output = output_at(files, i);
        if (output->target && output->written)
            sm_format_warn(files->options, "what was meant for %s is in %s", output->name,
                           output->path);
    }
    if (status != SM_OK)
        return status;
    return sm_output_finish(output_at(files, 0), output_count(files), succeeded, error);
}

sm_status sm_sitemap_files_open(sm_sitemap_files *files, const sm_format_options *options,
                                sm_error *error)
{
    static const sm_sitemap_entries none;
    *files = (sm_sitemap_files){.options = options, .origins = SM_URL_TABLE(none)};
    sm_status status = add_output(files, options->output, error);
    if (status == SM_OK && may_add_files(files))
        files->spill.dir = sm_path_folder(output_at(files, 0)->path, files->folder);
    return status;
}

sm_status sm_sitemap_files_add(sm_sitemap_files *files, sm_str origin, sm_str line, sm_error *error)
{
    uint32_t id = sm_url_table_add(&files->origins, origin);
    if (id == SM_NO_URL)
        return sm_fail_memory(error);
    sm_sitemap_entries *entries = sm_sitemap_entries_of(files, id);
    entries->bytes += line.len;
    sm_buf_add(sm_spool_begin(&entries->lines), line);
    return sm_spool_end(&entries->lines, &files->spill, error);
}

void sm_sitemap_files_deinit(sm_sitemap_files *files)
{
    for (uint32_t id = 0; id < sm_url_table_count(&files->origins); id++)
        sm_spool_deinit(&sm_sitemap_entries_of(files, id)->lines);
    sm_url_table_deinit(&files->origins);
    sm_spill_deinit(&files->spill);
    for (size_t i = 0; i < output_count(files); i++)
        sm_output_deinit(output_at(files, i));
    sm_buf_deinit(&files->outputs);
}

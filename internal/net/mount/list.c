/* Finding the pages of a folder, and its style sheets, which a script may be the one to load. */
#include <errno.h>
#include <fts.h>

#include "base/error.h"
#include "net/mount/mount.h"
#include "parse/url/percent.h"

typedef struct listing {
    const sm_mount *mount;
    sm_mount_visitor visit;
    void *context;
    sm_buf escaped;
    sm_arena arena;
    size_t page_count;
} listing;

/* Escapes only what the resolver would take for syntax, so that the URL is the one links give. */
static void escape_path(sm_str path, sm_buf *out)
{
    sm_buf_reset(out);
    sm_buf_add_text(out, "./");
    for (size_t i = 0; i < path.len; i++) {
        unsigned char byte = (unsigned char)path.ptr[i];
        if (byte <= ' ' || byte >= 0x7F || strchr("%#?\\", byte))
            sm_percent_add_escape(out, (char)byte);
        else
            sm_buf_add_char(out, (char)byte);
    }
}

static sm_status visit_file(listing *self, const FTSENT *file, sm_error *error)
{
    sm_str path = sm_str_drop(sm_str_of(file->fts_path), self->mount->root.len);
    if (strcmp(file->fts_name, SM_MOUNT_INDEX) == 0)
        path.len -= file->fts_namelen;
    escape_path(path, &self->escaped);

    sm_resolved page;
    sm_arena_reset(&self->arena);
    if (self->escaped.failed || sm_url_resolve(sm_buf_str(&self->escaped), &self->mount->url, NULL,
                                               &self->arena, &page) != SM_URL_HTTP)
        return sm_fail_memory(error);
    return self->visit(self->context, page.url.text, error);
}

static sm_status visit_entry(listing *self, const FTSENT *file, sm_error *error)
{
    int kind = file->fts_info;
    if (kind == FTS_DNR || kind == FTS_NS || kind == FTS_ERR) {
        errno = file->fts_errno;
        return sm_fail_errno(error, "read", file->fts_path);
    }
    sm_str type = sm_mount_type_of(sm_str_of(file->fts_name));
    if ((kind != FTS_F && kind != FTS_SL) || !type.ptr)
        return SM_OK;
    self->page_count += sm_type_is_html(type);
    return visit_file(self, file, error);
}

/* So that a limit on pages cuts the same ones each time. */
static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

sm_status sm_mount_list_pages(const sm_mount *mount, sm_mount_visitor visit, void *context,
                              sm_error *error)
{
    char *roots[] = {(char *)mount->root.ptr, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, compare_names);
    if (!tree)
        return sm_fail_errno(error, "read", mount->root.ptr);

    listing self = {.mount = mount, .visit = visit, .context = context};
    sm_status status = SM_OK;
    for (const FTSENT *file; status == SM_OK && (file = fts_read(tree));)
        status = visit_entry(&self, file, error);
    if (status == SM_OK && errno)
        status = sm_fail_errno(error, "read", mount->root.ptr);
    if (status == SM_OK && self.page_count == 0)
        status = sm_fail(error, SM_ERR_IO, "%s holds no HTML file", mount->root.ptr);
    fts_close(tree);
    sm_buf_deinit(&self.escaped);
    sm_arena_deinit(&self.arena);
    return status;
}

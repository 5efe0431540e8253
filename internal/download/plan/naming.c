#include "download/plan/naming.h"

#include "base/error.h"
#include "base/hash.h"
#include "download/mirror/existing.h"
#include "download/plan/paths.h"

typedef enum occupant {
    NOBODY,
    OWN_COPY,
    ANOTHER_FILE,
} occupant;

static occupant occupant_of(const sm_destination *dest, const char *url, const char *path)
{
    sm_existing existing;
    if (!dest->had_files)
        return NOBODY;
    if (!sm_existing_inspect(dest, &(sm_download_file){.url = url, .path = path}, &existing, NULL))
        return ANOTHER_FILE;
    if (existing.kind == SM_EXISTING_NOTHING)
        return NOBODY;
    return existing.kind == SM_EXISTING_COPY ? OWN_COPY : ANOTHER_FILE;
}

/* Release 0.1 named every file after its URL. Such a file keeps its name, also if it was edited. */
static bool has_earlier_name(const sm_destination *dest, const sm_download_file *file)
{
    sm_existing existing;
    if (!dest->had_files)
        return false;
    sm_existing_inspect(dest, file, &existing, NULL);
    return existing.kind == SM_EXISTING_COPY || existing.kind == SM_EXISTING_UNKNOWN_SOURCE;
}

/* A server's choice of name never costs another file its place. NULL when memory ran out. */
static const char *suggested_path(sm_plan *plan, const sm_destination *dest,
                                  const sm_download_file *file, sm_str name)
{
    sm_buf path = {0};
    sm_buf_add_text(&path, file->path);
    sm_path_rename(&path, name);
    const char *plain = path.failed ? NULL : sm_arena_copy(&plan->arena, sm_buf_str(&path)).ptr;
    sm_path_add_mark(&path, sm_hash(sm_str_of(file->url)));
    const char *marked = sm_arena_adopt(&plan->arena, &path).ptr;
    if (!plain || !marked)
        return NULL;
    bool needs_mark = occupant_of(dest, file->url, marked) == OWN_COPY ||
                      occupant_of(dest, file->url, plain) == ANOTHER_FILE;
    return needs_mark ? marked : plain;
}

sm_status sm_plan_name_files(sm_plan *plan, const sm_heads *heads, const sm_destination *dest,
                             sm_error *error)
{
    size_t count;
    sm_download_file *files = sm_plan_files(plan, &count);
    bool any_renamed = false;
    for (size_t i = 0; i < count; i++) {
        const sm_head *head = files[i].provisional ? sm_heads_find(heads, files[i].url) : NULL;
        files[i].provisional = head && head->name.ptr && !has_earlier_name(dest, &files[i]);
        if (!files[i].provisional)
            continue;
        const char *path = suggested_path(plan, dest, &files[i], head->name);
        if (!path)
            return sm_fail_memory(error);
        files[i].path = path;
        any_renamed = true;
    }
    const sm_download_file *marked;
    sm_status status = any_renamed ? sm_plan_settle_clashes(plan, &marked, error) : SM_OK;
    files = sm_plan_files(plan, &count);
    for (size_t i = 0; i < count; i++)
        files[i].provisional = false;
    return status;
}

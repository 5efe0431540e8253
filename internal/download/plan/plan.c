#include "download/plan/plan.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/url_table.h"
#include "download/plan/paths.h"

void sm_plan_deinit(sm_plan *plan)
{
    sm_buf_deinit(&plan->files);
    sm_arena_deinit(&plan->arena);
}

sm_status sm_plan_add(sm_plan *plan, sm_str url, sm_str path, uint64_t size, bool provisional,
                      sm_error *error)
{
    sm_download_file file = {sm_arena_copy(&plan->arena, url).ptr,
                             sm_arena_copy(&plan->arena, path).ptr, size,
                             .provisional = provisional};
    sm_buf_append(&plan->files, &file, sizeof file);
    return plan->arena.failed || plan->files.failed ? sm_fail_memory(error) : SM_OK;
}

static int compare_files(const void *first, const void *second)
{
    const sm_download_file *a = first;
    const sm_download_file *b = second;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->url, b->url);
}

void sm_plan_sort(sm_plan *plan)
{
    size_t count;
    sm_download_file *files = sm_plan_files(plan, &count);
    if (count)
        qsort(files, count, sizeof *files, compare_files);
}

/*
 * Gives a free path to `url`, or to a folder for NULL. Returns who has the path now; NULL also when
 * memory ran out.
 */
static const char *claim(sm_url_table *owners, sm_str path, const char *url)
{
    uint32_t next_id = sm_url_table_count(owners);
    uint32_t id = sm_url_table_add(owners, path);
    if (id == SM_NO_URL)
        return NULL;
    const char **owner = sm_url_table_row(owners, id);
    if (id == next_id)
        *owner = url;
    return *owner;
}

/* Whether the URLs differ at most in how they escape their folders. */
static bool is_repeat(sm_plan *plan, const char *first, const char *second)
{
    sm_buf plain[2] = {0};
    const char *urls[] = {first, second};
    for (size_t i = 0; i < SM_COUNT(urls); i++) {
        sm_url url;
        sm_url_split(sm_str_of(urls[i]), &url);
        size_t name_start = url.path_start + sm_url_folder_bytes(&url);
        sm_url_percent_decode(sm_str_take(url.text, name_start), &plain[i]);
        sm_buf_add(&plain[i], sm_str_drop(url.text, name_start));
        plan->arena.failed |= plain[i].failed;
    }
    bool same = sm_str_equal(sm_buf_str(&plain[0]), sm_buf_str(&plain[1]));
    sm_buf_deinit(&plain[0]);
    sm_buf_deinit(&plain[1]);
    return same;
}

static const char *marked_path(sm_plan *plan, const char *path, uint64_t hash)
{
    sm_buf marked = {0};
    sm_buf_add_text(&marked, path);
    sm_path_add_mark(&marked, hash);
    return sm_arena_adopt(&plan->arena, &marked).ptr;
}

static const char *find_free_path(sm_plan *plan, sm_url_table *owners, const sm_download_file *file)
{
    for (uint64_t hash = sm_hash(sm_str_of(file->url));; hash++) {
        const char *path = marked_path(plan, file->path, hash);
        if (!path || sm_url_table_failed(owners))
            return file->path;
        if (claim(owners, sm_str_of(path), file->url) == file->url)
            return path;
    }
}

sm_status sm_plan_settle_clashes(sm_plan *plan, const sm_download_file **renamed, sm_error *error)
{
    static const char *const nobody;
    SM_SCOPED(sm_url_table) owners = SM_URL_TABLE(nobody);
    size_t count;
    sm_download_file *files = sm_plan_files(plan, &count);
    for (size_t i = 0; i < count; i++) {
        const char *path = files[i].path;
        for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
            claim(&owners, sm_str_between(path, slash), NULL);
    }
    /* Unmarked names go first, so that no marked one takes the place of any. */
    for (size_t i = 0; i < 2 * count; i++) {
        const sm_download_file *file = &files[i % count];
        if (file->provisional == (i >= count))
            claim(&owners, sm_str_of(file->path), file->url);
    }

    *renamed = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        sm_download_file file = files[i];
        const char *owner = claim(&owners, sm_str_of(file.path), file.url);
        if (owner != file.url && owner && is_repeat(plan, owner, file.url))
            continue;
        if (owner != file.url) {
            file.path = find_free_path(plan, &owners, &file);
            *renamed = *renamed ? *renamed : &files[kept];
        }
        files[kept++] = file;
    }
    plan->files.len = kept * sizeof *files;
    return sm_url_table_failed(&owners) || plan->arena.failed ? sm_fail_memory(error) : SM_OK;
}

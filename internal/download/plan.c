#include "download/plan.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "download/paths.h"

void sm_plan_deinit(sm_plan *plan)
{
    sm_buf_deinit(&plan->files);
    sm_arena_deinit(&plan->arena);
}

sm_status sm_plan_add(sm_plan *plan, sm_str url, sm_str path, uint64_t size, sm_error *error)
{
    sm_download_file file = {sm_arena_copy(&plan->arena, url).ptr,
                             sm_arena_copy(&plan->arena, path).ptr, size};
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

typedef struct claim {
    const char *url; /* NULL for a folder */
    UT_hash_handle hh;
} claim;

typedef struct claims {
    claim *table;
    sm_arena arena;
} claims;

/* The claim that stands afterwards, which is an earlier one if there was any. */
static const claim *stake(claims *all, sm_str path, const char *url)
{
    claim *found;
    HASH_FIND(hh, all->table, path.ptr, path.len, found);
    if (found)
        return found;
    claim *added = sm_arena_alloc(&all->arena, 1, sizeof *added);
    if (!added)
        return NULL;
    added->url = url;
    HASH_ADD_KEYPTR(hh, all->table, path.ptr, path.len, added);
    all->arena.failed |= !added->hh.tbl;
    return added;
}

/* Whether the URLs differ at most in how they escape their folders. */
static bool is_repeat(claims *all, const char *first, const char *second)
{
    sm_buf plain[2] = {0};
    const char *urls[] = {first, second};
    for (size_t i = 0; i < SM_COUNT(urls); i++) {
        sm_url url;
        sm_url_split(sm_str_of(urls[i]), &url);
        size_t name_start = url.path_start + sm_url_folder_bytes(&url);
        sm_url_percent_decode(sm_str_take(url.text, name_start), &plain[i]);
        sm_buf_add(&plain[i], sm_str_drop(url.text, name_start));
        all->arena.failed |= plain[i].failed;
    }
    bool same = sm_str_equal(sm_buf_str(&plain[0]), sm_buf_str(&plain[1]));
    sm_buf_deinit(&plain[0]);
    sm_buf_deinit(&plain[1]);
    return same;
}

static void stake_folders(claims *all, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        stake(all, sm_str_between(path, slash), NULL);
}

static const char *find_free_path(claims *all, const sm_download_file *file, sm_arena *arena)
{
    sm_buf path = {0};
    sm_str copy = {0};
    const claim *holder = NULL;
    uint64_t hash = sm_hash(sm_str_of(file->url));
    do {
        sm_buf_reset(&path);
        sm_buf_add_text(&path, file->path);
        sm_path_add_mark(&path, hash++);
        copy = path.failed ? SM_ABSENT : sm_arena_copy(arena, sm_buf_str(&path));
        holder = copy.ptr ? stake(all, copy, file->url) : NULL;
    } while (holder && holder->url != file->url);
    sm_buf_deinit(&path);
    all->arena.failed |= !holder;
    return holder ? copy.ptr : file->path;
}

sm_status sm_plan_settle_clashes(sm_plan *plan, const sm_download_file **renamed, sm_error *error)
{
    size_t count;
    sm_download_file *files = sm_plan_files(plan, &count);
    claims all = {0};
    for (size_t i = 0; i < count; i++)
        stake_folders(&all, files[i].path);
    /* All names as they came go first, so that no marked one takes the place of any. */
    for (size_t i = 0; i < count; i++)
        stake(&all, sm_str_of(files[i].path), files[i].url);

    *renamed = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < count && !all.arena.failed; i++) {
        sm_download_file file = files[i];
        const char *holder = stake(&all, sm_str_of(file.path), file.url)->url;
        if (holder != file.url && holder && is_repeat(&all, holder, file.url))
            continue;
        if (holder != file.url) {
            file.path = find_free_path(&all, &file, &plan->arena);
            *renamed = *renamed ? *renamed : &files[kept];
        }
        files[kept++] = file;
    }
    plan->files.len = kept * sizeof *files;
    bool failed = all.arena.failed;
    HASH_CLEAR(hh, all.table);
    sm_arena_deinit(&all.arena);
    return failed ? sm_fail_memory(error) : SM_OK;
}

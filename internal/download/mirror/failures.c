#include "download/mirror/failures.h"

#include <stdlib.h>

#include "base/error.h"

void sm_failures_deinit(sm_failures *failures)
{
    sm_buf_deinit(&failures->items);
    sm_arena_deinit(&failures->arena);
}

sm_status sm_failures_add(sm_failures *failures, sm_str url, sm_str reason, sm_error *error)
{
    sm_download_failure failure = {sm_arena_copy(&failures->arena, url).ptr,
                                   sm_arena_copy(&failures->arena, reason).ptr};
    if (failures->arena.failed)
        return sm_fail_memory(error);
    sm_buf_append(&failures->items, &failure, sizeof failure);
    return failures->items.failed ? sm_fail_memory(error) : SM_OK;
}

static int compare_urls(const void *a, const void *b)
{
    return strcmp(((const sm_download_failure *)a)->url, ((const sm_download_failure *)b)->url);
}

void sm_failures_sort(sm_failures *failures)
{
    size_t size = sizeof(sm_download_failure);
    if (failures->items.len)
        qsort(failures->items.data, failures->items.len / size, size, compare_urls);
}

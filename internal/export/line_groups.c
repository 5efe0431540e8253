#include "export/line_groups.h"

#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

#define FILE_NAME "a temporary file"

enum {
    CHUNK_BYTES = 64 << 10
};

typedef struct chunk {
    uint64_t offset;
    size_t bytes;
} chunk;

void sm_line_groups_deinit(sm_line_groups *groups)
{
    for (uint32_t id = 0; id < sm_line_groups_count(groups); id++) {
        sm_buf_deinit(&sm_line_groups_at(groups, id)->chunks);
        sm_buf_deinit(&sm_line_groups_at(groups, id)->tail);
    }
    sm_buf_deinit(&groups->groups);
    sm_interner_deinit(&groups->keys);
    if (groups->fd > 0)
        close(groups->fd);
}

static sm_status spill(sm_line_groups *groups, sm_line_group *group, sm_error *error)
{
    const char *dir = groups->dir ? groups->dir : sm_file_temp_dir();
    sm_status status = groups->fd > 0 ? SM_OK : sm_file_open_scratch(dir, &groups->fd, error);
    if (status == SM_OK)
        status = sm_file_write(groups->fd, sm_buf_str(&group->tail), FILE_NAME, error);
    if (status != SM_OK)
        return status;
    sm_buf_append(&group->chunks, &(chunk){groups->file_bytes, group->tail.len}, sizeof(chunk));
    groups->file_bytes += group->tail.len;
    group->tail.len = 0;
    return group->chunks.failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_line_groups_add(sm_line_groups *groups, sm_str key, sm_str line, sm_error *error)
{
    uint32_t id = sm_interner_add(&groups->keys, key);
    if (id == sm_line_groups_count(groups))
        sm_buf_append(&groups->groups, &(sm_line_group){0}, sizeof(sm_line_group));
    if (id >= sm_line_groups_count(groups))
        return sm_fail_memory(error);
    sm_line_group *group = sm_line_groups_at(groups, id);
    sm_buf_add(&group->tail, line);
    if (group->tail.failed)
        return sm_fail_memory(error);
    group->count++;
    group->bytes += line.len;
    return group->tail.len < CHUNK_BYTES ? SM_OK : spill(groups, group, error);
}

static sm_status load(int fd, chunk place, sm_buf *out, sm_error *error)
{
    out->len = 0;
    char *room = sm_buf_push(out, place.bytes);
    if (!room)
        return sm_fail_memory(error);
    if (pread(fd, room, place.bytes, (off_t)place.offset) != (ssize_t)place.bytes)
        return sm_fail_errno(error, "read", FILE_NAME);
    return SM_OK;
}

sm_status sm_line_groups_read(const sm_line_groups *groups, uint32_t id,
                              sm_status (*take)(void *context, sm_str line, sm_error *error),
                              void *context, sm_error *error)
{
    const sm_line_group *group = sm_line_groups_at(groups, id);
    const chunk *chunks = (const chunk *)group->chunks.data;
    size_t count = group->chunks.len / sizeof *chunks;
    sm_buf loaded = {0};
    sm_status status = SM_OK;
    for (size_t i = 0; i <= count && status == SM_OK; i++) {
        if (i < count)
            status = load(groups->fd, chunks[i], &loaded, error);
        for (sm_str rest = sm_buf_str(i < count ? &loaded : &group->tail);
             rest.len && status == SM_OK;) {
            sm_str line = sm_str_cut(&rest, '\n');
            status = take(context, (sm_str){line.ptr, line.len + 1}, error);
        }
    }
    sm_buf_deinit(&loaded);
    return status;
}

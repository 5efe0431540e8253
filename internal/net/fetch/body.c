#include "net/fetch/body.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

#define SCRATCH_NAME "a large page to a temporary file"

enum {
    OWN_BYTES = 128 << 10
};

static void free_memory(sm_body *body, sm_body_pool *pool)
{
    sm_buf_deinit(&body->memory);
    pool->spare_bytes += body->borrowed_bytes;
    body->borrowed_bytes = 0;
}

void sm_body_deinit(sm_body *body, sm_body_pool *pool)
{
    if (body->mapping)
        munmap(body->mapping, body->size);
    if (body->on_disk)
        close(body->fd);
    free_memory(body, pool);
    *body = (sm_body){0};
}

static sm_status move_to_disk(sm_body *body, sm_body_pool *pool, sm_error *error)
{
    sm_status status = sm_file_open_scratch(pool->scratch_dir, &body->fd, error);
    body->on_disk = status == SM_OK;
    if (status == SM_OK)
        status = sm_file_write(body->fd, sm_buf_str(&body->memory), SCRATCH_NAME, error);
    free_memory(body, pool);
    return status;
}

static bool make_room(sm_body *body, sm_body_pool *pool, size_t size)
{
    size_t lacking = size - SM_MIN(size, OWN_BYTES + body->borrowed_bytes);
    if (lacking > pool->spare_bytes)
        return false;
    pool->spare_bytes -= lacking;
    body->borrowed_bytes += lacking;
    sm_buf_reserve(&body->memory, size - body->memory.len);
    return true;
}

sm_status sm_body_append(sm_body *body, sm_body_pool *pool, sm_str bytes, size_t expected,
                         sm_error *error)
{
    body->size += bytes.len;
    if (!body->on_disk && make_room(body, pool, SM_MAX(body->size, expected))) {
        sm_buf_add(&body->memory, bytes);
        return body->memory.failed ? sm_fail_memory(error) : SM_OK;
    }
    sm_status status = body->on_disk ? SM_OK : move_to_disk(body, pool, error);
    return status == SM_OK ? sm_file_write(body->fd, bytes, SCRATCH_NAME, error) : status;
}

sm_status sm_body_view(sm_body *body, sm_str *out, sm_error *error)
{
    if (!body->on_disk) {
        *out = sm_buf_str(&body->memory);
        return SM_OK;
    }
    void *mapping = mmap(NULL, body->size, PROT_READ, MAP_SHARED | MAP_POPULATE, body->fd, 0);
    if (mapping == MAP_FAILED)
        return sm_fail_errno(error, "map", "a large page");
    body->mapping = mapping;
    *out = (sm_str){mapping, body->size};
    return SM_OK;
}

#include "base/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

#include "base/error.h"
#include "base/file.h"

enum {
    CHUNK_BYTES = 32 << 10
};

typedef struct sm_spool_chunk {
    struct sm_spool_chunk *prev, *next;
    bool on_disk;
    uint64_t place;
    char bytes[]; /* unless on disk */
} chunk;

void sm_spill_deinit(sm_spill *spill)
{
    if (spill->has_file)
        close(spill->fd);
    sm_buf_deinit(&spill->free_places);
}

static uint64_t take_place(sm_spill *spill)
{
    uint64_t place = spill->file_size;
    if (spill->free_places.len) {
        spill->free_places.len -= sizeof place;
        memcpy(&place, spill->free_places.data + spill->free_places.len, sizeof place);
    } else {
        spill->file_size += CHUNK_BYTES;
    }
    return place;
}

static sm_status spill_write(sm_spill *spill, chunk *piece, const char *bytes, sm_error *error)
{
    if (!spill->has_file) {
        spill->dir = spill->dir ? spill->dir : sm_file_temp_dir();
        sm_status status = sm_file_open_scratch(spill->dir, &spill->fd, error);
        if (status != SM_OK)
            return status;
        spill->has_file = true;
    }
    piece->place = take_place(spill);
    errno = ENOSPC; /* what a short write means */
    if (pwrite(spill->fd, bytes, CHUNK_BYTES, (off_t)piece->place) != CHUNK_BYTES)
        return sm_fail_errno(error, "write a temporary file in", spill->dir);
    return SM_OK;
}

static sm_status spill_read(sm_spill *spill, const chunk *piece, char *bytes, sm_error *error)
{
    errno = EIO;
    if (pread(spill->fd, bytes, CHUNK_BYTES, (off_t)piece->place) != CHUNK_BYTES)
        return sm_fail_errno(error, "read a temporary file in", spill->dir);
    sm_buf_append(&spill->free_places, &piece->place, sizeof piece->place);
    return SM_OK;
}

/* Moves one chunk's worth from the tail to the middle. */
static sm_status seal_chunk(sm_spool *spool, sm_spill *spill, sm_error *error)
{
    bool on_disk = spill->memory_left < CHUNK_BYTES;
    chunk *piece = malloc(sizeof *piece + (on_disk ? 0 : CHUNK_BYTES));
    if (!piece)
        return sm_fail_memory(error);
    piece->on_disk = on_disk;
    if (on_disk) {
        sm_status status = spill_write(spill, piece, spool->tail.data, error);
        if (status != SM_OK) {
            free(piece);
            return status;
        }
    } else {
        memcpy(piece->bytes, spool->tail.data, CHUNK_BYTES);
        spill->memory_left -= CHUNK_BYTES;
    }
    DL_APPEND(spool->chunks, piece);
    sm_buf_drop(&spool->tail, CHUNK_BYTES);
    return SM_OK;
}

sm_buf *sm_spool_begin(sm_spool *spool)
{
    spool->item_start = spool->tail.len;
    sm_buf_push(&spool->tail, sizeof(uint32_t)); /* for its size */
    return &spool->tail;
}

sm_status sm_spool_end(sm_spool *spool, sm_spill *spill, sm_error *error)
{
    sm_buf *tail = &spool->tail;
    size_t start = spool->item_start;
    if (tail->failed) {
        tail->len = start;
        return sm_fail_memory(error);
    }
    uint32_t size = (uint32_t)(tail->len - start - sizeof size);
    memcpy(tail->data + start, &size, sizeof size);
    spool->count++;

    sm_status status = SM_OK;
    while (status == SM_OK && tail->len >= CHUNK_BYTES)
        status = seal_chunk(spool, spill, error);
    return status;
}

/* Extends the head by the oldest chunk, or by the tail when there is none. */
static sm_status refill_head(sm_spool *spool, sm_spill *spill, sm_error *error)
{
    sm_buf_drop(&spool->head, spool->head_used);
    spool->head_used = 0;

    chunk *piece = spool->chunks;
    char *room = sm_buf_reserve(&spool->head, piece ? CHUNK_BYTES : spool->tail.len);
    if (!room)
        return sm_fail_memory(error);
    if (!piece) {
        sm_buf_add(&spool->head, sm_buf_str(&spool->tail));
        sm_buf_reset(&spool->tail);
        return SM_OK;
    }

    if (piece->on_disk) {
        sm_status status = spill_read(spill, piece, room, error);
        if (status != SM_OK)
            return status;
    } else {
        memcpy(room, piece->bytes, CHUNK_BYTES);
        spill->memory_left += CHUNK_BYTES;
    }
    spool->head.len += CHUNK_BYTES;
    DL_DELETE(spool->chunks, piece);
    free(piece);
    return SM_OK;
}

sm_status sm_spool_pop(sm_spool *spool, sm_spill *spill, sm_str *item, sm_error *error)
{
    for (;;) {
        sm_str unread = sm_str_drop(sm_buf_str(&spool->head), spool->head_used);
        uint32_t size;
        if (unread.len >= sizeof size) {
            memcpy(&size, unread.ptr, sizeof size);
            if (unread.len - sizeof size >= size) {
                *item = (sm_str){unread.ptr + sizeof size, size};
                spool->head_used += sizeof size + size;
                spool->count--;
                return SM_OK;
            }
        }
        sm_status status = refill_head(spool, spill, error);
        if (status != SM_OK)
            return status;
    }
}

void sm_spool_deinit(sm_spool *spool)
{
    chunk *piece;
    chunk *next;
    DL_FOREACH_SAFE (spool->chunks, piece, next)
        free(piece);
    sm_buf_deinit(&spool->head);
    sm_buf_deinit(&spool->tail);
    *spool = (sm_spool){0};
}

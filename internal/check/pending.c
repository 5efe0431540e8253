#include "check/pending.h"

#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/pack.h"

#define SCRATCH_NAME "the temporary file of links"

enum {
    BLOCK_BYTES = 256 << 10
};

sm_status sm_pending_open(sm_pending_links *pending, const char *scratch_dir, sm_error *error)
{
    int fd;
    sm_status status = sm_file_open_scratch(scratch_dir, &fd, error);
    if (status != SM_OK)
        return status;
    pending->file = fdopen(fd, "w+");
    if (pending->file)
        return SM_OK;
    close(fd);
    return sm_fail_memory(error);
}

void sm_pending_close(sm_pending_links *pending)
{
    if (pending->file)
        fclose(pending->file);
    sm_buf_deinit(&pending->block);
    *pending = (sm_pending_links){0};
}

static sm_status write_block(sm_pending_links *pending, sm_error *error)
{
    sm_str block = sm_buf_str(&pending->block);
    if (pending->block.failed)
        return sm_fail_memory(error);
    if (fwrite(&block.len, sizeof block.len, 1, pending->file) != 1 ||
        fwrite(block.ptr, 1, block.len, pending->file) != block.len || fflush(pending->file) != 0)
        return sm_fail_errno(error, "write", SCRATCH_NAME);
    sm_buf_reset(&pending->block);
    return SM_OK;
}

sm_status sm_pending_add(sm_pending_links *pending, const sm_pending_link *link, sm_error *error)
{
    sm_buf *block = &pending->block;
    sm_pack_number(block, link->target);
    sm_pack_number(block, link->page);
    sm_pack_number(block, link->line);
    sm_pack_number(block, link->expects);
    sm_pack_str(block, link->fragment);
    sm_pack_str(block, link->text);
    return block->len < BLOCK_BYTES ? SM_OK : write_block(pending, error);
}

static void visit_block(sm_str block, void (*visit)(void *, const sm_pending_link *), void *context)
{
    for (sm_unpacker from = {.rest = block}; from.rest.len && !from.failed;) {
        sm_pending_link link;
        link.target = (uint32_t)sm_unpack_number(&from);
        link.page = (uint32_t)sm_unpack_number(&from);
        link.line = (uint32_t)sm_unpack_number(&from);
        link.expects = (sm_resource)sm_unpack_number(&from);
        link.fragment = sm_unpack_str(&from);
        link.text = sm_unpack_str(&from);
        visit(context, &link);
    }
}

sm_status sm_pending_read(sm_pending_links *pending, void (*visit)(void *, const sm_pending_link *),
                          void *context, sm_error *error)
{
    FILE *file = pending->file;
    sm_buf *block = &pending->block;
    if (block->failed)
        return sm_fail_memory(error);
    visit_block(sm_buf_str(block), visit, context);
    sm_buf_reset(block);

    if (ferror(file) || fseek(file, 0, SEEK_SET) != 0)
        return sm_fail_errno(error, "read", SCRATCH_NAME);
    for (size_t size; fread(&size, sizeof size, 1, file) == 1;) {
        char *room = sm_buf_reserve(block, size);
        if (!room)
            return sm_fail_memory(error);
        if (fread(room, 1, size, file) != size)
            return sm_fail_errno(error, "read", SCRATCH_NAME);
        visit_block((sm_str){room, size}, visit, context);
    }
    return ferror(file) ? sm_fail_errno(error, "read", SCRATCH_NAME) : SM_OK;
}

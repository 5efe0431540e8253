#include "check/mentions.h"

#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/pack.h"

#define SCRATCH_NAME "the temporary file of links"

enum {
    BLOCK_BYTES = 256 << 10
};

sm_status sm_mentions_open(sm_mentions *mentions, const char *scratch_dir, sm_error *error)
{
    int fd;
    sm_status status = sm_file_open_scratch(scratch_dir, &fd, error);
    if (status != SM_OK)
        return status;
    mentions->file = fdopen(fd, "w+");
    if (mentions->file)
        return SM_OK;
    close(fd);
    return sm_fail_memory(error);
}

void sm_mentions_close(sm_mentions *mentions)
{
    if (mentions->file)
        fclose(mentions->file);
    sm_buf_deinit(&mentions->block);
    *mentions = (sm_mentions){0};
}

static sm_status write_block(sm_mentions *mentions, sm_error *error)
{
    sm_str block = sm_buf_str(&mentions->block);
    if (mentions->block.failed)
        return sm_fail_memory(error);
    if (fwrite(&block.len, sizeof block.len, 1, mentions->file) != 1 ||
        fwrite(block.ptr, 1, block.len, mentions->file) != block.len || fflush(mentions->file) != 0)
        return sm_fail_errno(error, "write", SCRATCH_NAME);
    sm_buf_reset(&mentions->block);
    return SM_OK;
}

sm_status sm_mentions_add(sm_mentions *mentions, const sm_mention *mention, sm_error *error)
{
    sm_buf *block = &mentions->block;
    sm_pack_number(block, mention->target);
    sm_pack_number(block, mention->page);
    sm_pack_number(block, mention->line);
    sm_pack_str(block, mention->fragment);
    sm_pack_str(block, mention->text);
    return block->len < BLOCK_BYTES ? SM_OK : write_block(mentions, error);
}

static void visit_block(sm_str block, void (*visit)(void *, const sm_mention *), void *context)
{
    for (sm_unpacker from = {.rest = block}; from.rest.len && !from.failed;) {
        sm_mention mention;
        mention.target = (uint32_t)sm_unpack_number(&from);
        mention.page = (uint32_t)sm_unpack_number(&from);
        mention.line = (uint32_t)sm_unpack_number(&from);
        mention.fragment = sm_unpack_str(&from);
        mention.text = sm_unpack_str(&from);
        visit(context, &mention);
    }
}

sm_status sm_mentions_read(sm_mentions *mentions, void (*visit)(void *, const sm_mention *),
                           void *context, sm_error *error)
{
    FILE *file = mentions->file;
    sm_buf *block = &mentions->block;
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

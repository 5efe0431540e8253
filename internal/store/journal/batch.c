#include "store/journal/batch.h"

#include <zstd.h>

#include "base/error.h"
#include "store/journal/source.h"

enum {
    COMPRESSION_LEVEL = 1,
    BLOCK_BYTES = 32 << 10,
    KEPT_BYTES = 2 * SM_FRAME_TEXT_BYTES,
};

void sm_batch_deinit(sm_batch *batch)
{
    ZSTD_freeCCtx(batch->zstd);
    sm_buf_deinit(&batch->text);
    sm_buf_deinit(&batch->frame);
}

static bool start_zstd(sm_batch *batch)
{
    batch->zstd = ZSTD_createCCtx();
    if (!batch->zstd)
        return false;
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(batch->zstd, ZSTD_c_checksumFlag, 1);
    return true;
}

/* With these settings, zstd can fail only for lack of memory. */
static bool pack(sm_batch *batch, ZSTD_EndDirective directive)
{
    if (!batch->zstd && !start_zstd(batch))
        return false;
    ZSTD_inBuffer in = {batch->text.data, batch->text.len, 0};
    for (size_t unflushed = 1; unflushed;) {
        size_t room = ZSTD_CStreamOutSize();
        ZSTD_outBuffer out = {sm_buf_reserve(&batch->frame, room), room, 0};
        if (!out.dst)
            return false;
        unflushed = ZSTD_compressStream2(batch->zstd, &out, &in, directive);
        if (ZSTD_isError(unflushed))
            return false;
        batch->frame.len += out.pos;
    }
    batch->packed_len += batch->text.len;
    batch->text.len = 0;
    return true;
}

sm_status sm_batch_added(sm_batch *batch, sm_error *error)
{
    if (batch->compressed && batch->text.len >= BLOCK_BYTES && !batch->text.failed)
        batch->text.failed = !pack(batch, ZSTD_e_flush);
    return batch->text.failed ? sm_fail_memory(error) : SM_OK;
}

bool sm_batch_is_full(const sm_batch *batch)
{
    return batch->packed_len + batch->text.len >= SM_FRAME_TEXT_BYTES;
}

sm_status sm_batch_seal(sm_batch *batch, sm_str *bytes, sm_error *error)
{
    if (batch->compressed && batch->packed_len + batch->text.len && !batch->text.failed)
        batch->text.failed = !pack(batch, ZSTD_e_end);
    *bytes = sm_buf_str(batch->compressed ? &batch->frame : &batch->text);
    return batch->text.failed ? sm_fail_memory(error) : SM_OK;
}

void sm_batch_reset(sm_batch *batch)
{
    if (batch->zstd)
        ZSTD_CCtx_reset(batch->zstd, ZSTD_reset_session_only);
    sm_buf_release(&batch->text, KEPT_BYTES);
    sm_buf_release(&batch->frame, KEPT_BYTES);
    batch->packed_len = 0;
}

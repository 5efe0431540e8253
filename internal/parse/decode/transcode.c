#include "parse/decode/transcode.h"

#include <errno.h>
#include <stdlib.h>

#include "base/charset.h"
#include "base/error.h"

enum {
    STEP_BYTES = 4 << 10
};

struct sm_transcoder {
    iconv_t converter;
    sm_decode_sink sink;
    void *context;
    sm_buf input; /* between calls, at most the start of one character */
    sm_buf output;
};

sm_status sm_transcoder_new(const char *encoding, sm_decode_sink sink, void *context,
                            sm_transcoder **out, sm_error *error)
{
    iconv_t converter = sm_iconv_open("UTF-8", encoding);
    if (!converter)
        return errno == ENOMEM ? sm_fail_memory(error)
                               : sm_fail(error, SM_ERR_FORMAT, "unknown encoding %s", encoding);
    *out = malloc(sizeof **out);
    if (!*out) {
        iconv_close(converter);
        return sm_fail_memory(error);
    }
    **out = (sm_transcoder){.converter = converter, .sink = sink, .context = context};
    return SM_OK;
}

void sm_transcoder_free(sm_transcoder *transcoder)
{
    if (!transcoder)
        return;
    iconv_close(transcoder->converter);
    sm_buf_deinit(&transcoder->input);
    sm_buf_deinit(&transcoder->output);
    free(transcoder);
}

static sm_status convert_input(sm_transcoder *transcoder, sm_error *error)
{
    sm_str rest = sm_buf_str(&transcoder->input);
    sm_buf_reset(&transcoder->output);
    bool valid = sm_iconv_convert(transcoder->converter, &rest, &transcoder->output);
    if (transcoder->output.failed)
        return sm_fail_memory(error);
    sm_buf_drop(&transcoder->input, transcoder->input.len - rest.len);

    sm_status status =
        transcoder->sink(transcoder->context, sm_buf_str(&transcoder->output), error);
    if (status == SM_OK && !valid)
        return sm_fail(error, SM_ERR_FORMAT, "the text is not valid in its encoding");
    return status;
}

sm_status sm_transcoder_feed(sm_transcoder *transcoder, sm_str bytes, sm_error *error)
{
    sm_status status = SM_OK;
    for (; bytes.len && status == SM_OK; bytes = sm_str_drop(bytes, STEP_BYTES)) {
        sm_buf_add(&transcoder->input, sm_str_take(bytes, STEP_BYTES));
        status =
            transcoder->input.failed ? sm_fail_memory(error) : convert_input(transcoder, error);
    }
    return status;
}

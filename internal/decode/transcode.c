#include "decode/transcode.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/error.h"

enum {
    STEP_BYTES = 4 << 10
};

struct sm_transcoder {
    iconv_t converter;
    sm_decode_sink sink;
    void *context;
    sm_buf input; /* between calls, at most the start of one character */
};

bool sm_starts_with_utf16_mark(sm_str bytes)
{
    return sm_str_starts_with(bytes, SM_STR("\xFF\xFE")) ||
           sm_str_starts_with(bytes, SM_STR("\xFE\xFF"));
}

sm_status sm_transcoder_new(const char *encoding, sm_decode_sink sink, void *context,
                            sm_transcoder **out, sm_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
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
    free(transcoder);
}

static sm_status convert_input(sm_transcoder *transcoder, sm_error *error)
{
    char *next = transcoder->input.data;
    size_t left = transcoder->input.len;
    sm_status status;
    int cause;
    do {
        char output[4 * STEP_BYTES];
        char *end = output;
        size_t room = sizeof output;
        cause = iconv(transcoder->converter, &next, &left, &end, &room) == (size_t)-1 ? errno : 0;
        status = transcoder->sink(transcoder->context, sm_str_between(output, end), error);
    } while (status == SM_OK && cause == E2BIG);

    memmove(transcoder->input.data, next, left);
    transcoder->input.len = left;
    if (status == SM_OK && cause == EILSEQ)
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

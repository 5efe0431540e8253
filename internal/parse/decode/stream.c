/*
 * Streams: a chain of stages, one for each coding, each pushing its output into the next. As in
 * browsers, members may follow one another, and what else follows the last is padding.
 */
#include "parse/decode/decode.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/str.h"
#include "parse/decode/codec.h"

enum {
    STEP_BYTES = 64 << 10
};

typedef struct stage {
    const sm_codec *codec;
    void *state; /* the codec's; NULL before the first member */
    char head[SM_CODEC_MAX_HEAD_BYTES];
    size_t head_len;
    bool is_optional; /* without its signature, the bytes pass through */
    bool is_absent;
    bool in_member;
    bool in_padding;
    size_t produced;
} stage;

struct sm_decode_stream {
    sm_decode_sink sink;
    void *context;
    size_t limit;
    size_t passed_through; /* when there are no stages */
    bool too_many_codings;
    size_t stage_count;
    stage stages[SM_MAX_CODINGS + SM_MAX_GZIP_LAYERS]; /* the outermost coding first */
    char outputs[][STEP_BYTES];                        /* one for each stage */
};

static sm_status feed_stage(sm_decode_stream *stream, size_t index, sm_str bytes, sm_error *error);

static sm_decode_stream *new_stream(sm_codings labelled, size_t gzip_layers, size_t limit,
                                    sm_decode_sink sink, void *context)
{
    size_t count = labelled.count + gzip_layers;
    sm_decode_stream *stream = malloc(sizeof *stream + count * STEP_BYTES);
    if (!stream)
        return NULL;
    *stream = (sm_decode_stream){.sink = sink,
                                 .context = context,
                                 .limit = limit,
                                 .too_many_codings = labelled.too_many,
                                 .stage_count = count};
    for (size_t i = 0; i < labelled.count; i++)
        stream->stages[i].codec = labelled.codecs[labelled.count - 1 - i];
    for (size_t i = labelled.count; i < count; i++)
        stream->stages[i] = (stage){.codec = &sm_codec_gzip, .is_optional = true};
    return stream;
}

sm_decode_stream *sm_decode_stream_new(sm_str codings, size_t limit, sm_decode_sink sink,
                                       void *context)
{
    return new_stream(sm_codings_parse(codings), 0, limit, sink, context);
}

sm_decode_stream *sm_decode_stream_new_sniffing(sm_str codings, size_t limit, sm_decode_sink sink,
                                                void *context)
{
    sm_codings labelled = sm_codings_parse(sm_codings_are_just_gzip(codings) ? SM_ABSENT : codings);
    return new_stream(labelled, SM_MAX_GZIP_LAYERS, limit, sink, context);
}

void sm_decode_stream_free(sm_decode_stream *stream)
{
    if (!stream)
        return;
    for (size_t i = 0; i < stream->stage_count; i++) {
        if (stream->stages[i].state)
            stream->stages[i].codec->close(stream->stages[i].state);
    }
    free(stream);
}

sm_status sm_decode_fail_limit(sm_error *error, size_t limit)
{
    return sm_fail(error, SM_ERR_LIMIT, "the body is larger than %zu bytes", limit);
}

/* Every stage answers to the limit, or a bomb could hide in what the next one discards. */
static sm_status pass_on(sm_decode_stream *stream, size_t next, size_t *total, sm_str bytes,
                         sm_error *error)
{
    sm_str allowed = sm_str_take(bytes, stream->limit - *total);
    *total += allowed.len;

    sm_status status = SM_OK;
    if (next < stream->stage_count)
        status = feed_stage(stream, next, allowed, error);
    else if (allowed.len)
        status = stream->sink(stream->context, allowed, error);
    if (status == SM_OK && allowed.len < bytes.len)
        return sm_decode_fail_limit(error, stream->limit);
    return status;
}

/* Decodes until `bytes` is used up or the member ends. */
static sm_status run_member(sm_decode_stream *stream, size_t index, sm_str *bytes, sm_error *error)
{
    stage *self = &stream->stages[index];
    sm_codec_output output = {stream->outputs[index], STEP_BYTES, 0};
    sm_codec_result result;
    do {
        result = self->codec->step(self->state, bytes, &output);
        sm_str decoded = {output.data, output.len};
        sm_status status = pass_on(stream, index + 1, &self->produced, decoded, error);
        if (status != SM_OK)
            return status;
    } while (result == SM_CODEC_GOING && (bytes->len || output.len == output.capacity));

    if (result == SM_CODEC_NO_MEMORY)
        return sm_fail_memory(error);
    if (result == SM_CODEC_DAMAGED)
        return sm_fail(error, SM_ERR_FORMAT, "the body is not valid %s data", self->codec->name);
    if (result == SM_CODEC_ENDED) {
        self->in_member = false;
        self->in_padding = !self->codec->starts_member;
    }
    return SM_OK;
}

static sm_status start_member(sm_decode_stream *stream, size_t index, sm_error *error)
{
    stage *self = &stream->stages[index];
    sm_str head = {self->head, self->head_len};
    self->head_len = 0;
    if (self->codec->starts_member && !self->codec->starts_member(head)) {
        self->is_absent = self->is_optional && !self->state;
        if (self->is_absent)
            return pass_on(stream, index + 1, &self->produced, head, error);
        if (!self->state)
            return sm_fail(error, SM_ERR_FORMAT, "the body is labelled %s but is not",
                           self->codec->name);
        self->in_padding = true;
        return SM_OK;
    }
    if (!self->state)
        self->state = self->codec->open(head);
    self->in_member = self->state;
    return self->state ? run_member(stream, index, &head, error) : sm_fail_memory(error);
}

static sm_status feed_stage(sm_decode_stream *stream, size_t index, sm_str bytes, sm_error *error)
{
    stage *self = &stream->stages[index];
    sm_status status = SM_OK;
    while (status == SM_OK && bytes.len && !self->in_padding) {
        if (self->is_absent)
            return pass_on(stream, index + 1, &self->produced, bytes, error);
        if (self->in_member) {
            status = run_member(stream, index, &bytes, error);
            continue;
        }
        self->head[self->head_len++] = bytes.ptr[0];
        bytes = sm_str_drop(bytes, 1);
        if (self->head_len == self->codec->head_bytes)
            status = start_member(stream, index, error);
    }
    return status;
}

sm_status sm_decode_stream_feed(sm_decode_stream *stream, sm_str bytes, sm_error *error)
{
    if (stream->too_many_codings && bytes.len)
        return sm_fail(error, SM_ERR_FORMAT, "the body has more than %d content codings",
                       SM_MAX_CODINGS);
    if (stream->stage_count == 0)
        return pass_on(stream, 0, &stream->passed_through, bytes, error);
    return feed_stage(stream, 0, bytes, error);
}

sm_status sm_decode_stream_finish(sm_decode_stream *stream, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < stream->stage_count; i++) {
        const stage *self = &stream->stages[i];
        if (self->in_member || (self->head_len && !self->state && !self->is_optional))
            return sm_fail(error, SM_ERR_FORMAT, "the body's %s data ends too early",
                           self->codec->name);
        if (self->head_len && !self->state) /* too short to be gzip */
            status = start_member(stream, i, error);
    }
    return status;
}

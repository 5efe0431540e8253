/*
 * Feeds yajl the lines that cannot be read directly. A line lasts until its record ends, so that
 * strings without escapes are used where they lie.
 */
#include <stdlib.h>

#include "base/error.h"
#include "store/record/decoder.h"
#include "store/record/direct.h"

sm_status sm_record_decoder_new(sm_record_kind kind, const char *name, sm_record_handler *handler,
                                void *context, sm_record_decoder **out, sm_error *error)
{
    const sm_field *schemas[] = {[SM_RECORD_PAGE] = sm_page_schema,
                                 [SM_RECORD_SKIP] = sm_skip_schema,
                                 [SM_RECORD_SEED] = sm_seed_schema};
    sm_record_decoder *decoder = malloc(sizeof *decoder);
    if (!decoder)
        return sm_fail_memory(error);
    *decoder = (sm_record_decoder){
        .top = decoder->frames,
        .frames = {{.field = schemas[kind], .target = (char *)&decoder->record}},
        .parser = yajl_alloc(&sm_record_callbacks, NULL, decoder),
        .kind = kind,
        .name = name,
        .handler = handler,
        .context = context,
    };
    if (!decoder->parser) {
        sm_record_decoder_free(decoder);
        return sm_fail_memory(error);
    }
    yajl_config(decoder->parser, yajl_allow_multiple_values, 1);
    *out = decoder;
    return SM_OK;
}

void sm_record_decoder_free(sm_record_decoder *decoder)
{
    if (!decoder)
        return;
    for (size_t i = 0; i < SM_COUNT(decoder->frames); i++)
        sm_buf_deinit(&decoder->frames[i].items);
    if (decoder->parser)
        yajl_free(decoder->parser);
    sm_buf_deinit(&decoder->unescaped);
    sm_arena_deinit(&decoder->arena);
    free(decoder);
}

static void report_syntax(sm_record_decoder *decoder)
{
    unsigned char *text = yajl_get_error(decoder->parser, 0, NULL, 0);
    sm_str cause = sm_str_trim(sm_str_of((const char *)text));
    if (sm_str_ends_with(cause, SM_STR(".")))
        cause.len--;
    sm_record_damaged(decoder, "not valid JSON (%.*s)", SM_STR_ARG(cause));
    yajl_free_error(decoder->parser, text);
}

static void parse(sm_record_decoder *decoder, sm_str part)
{
    if (decoder->status == SM_OK &&
        yajl_parse(decoder->parser, (const unsigned char *)part.ptr, part.len) == yajl_status_error)
        report_syntax(decoder);
}

static sm_status read_line(sm_record_decoder *decoder, sm_str line)
{
    size_t len = 0;
    decoder->line = line;
    decoder->line_number++;
    if (!sm_record_decoder_in_record(decoder)) {
        sm_record_begin(decoder, 0);
        len = sm_record_read_directly(decoder, line);
    }
    if (len)
        sm_record_end(decoder, len);
    else
        parse(decoder, line);
    decoder->line_offset += line.len;
    return decoder->status;
}

static sm_str drop_bom(sm_record_decoder *decoder, sm_str line)
{
    static const sm_str bom = SM_STR_INIT("\uFEFF");
    size_t ignored = sm_str_starts_with(line, bom) ? bom.len : 0;
    decoder->line_offset += ignored;
    return sm_str_drop(line, ignored);
}

sm_status sm_record_decoder_feed(sm_record_decoder *decoder, sm_str line, sm_error *error)
{
    decoder->error = error;
    if (!sm_record_decoder_in_record(decoder)) {
        sm_arena_reset(&decoder->arena);
        line = drop_bom(decoder, line);
    }
    line = sm_arena_copy(&decoder->arena, line);
    return line.ptr ? read_line(decoder, line) : sm_fail_memory(error);
}

sm_status sm_record_decoder_feed_all(sm_record_decoder *decoder, sm_str lines, uint64_t *count)
{
    sm_arena_reset(&decoder->arena);
    for (*count = 0; lines.len && decoder->status == SM_OK; ++*count) {
        sm_str line = sm_str_cut(&lines, '\n');
        read_line(decoder, (sm_str){line.ptr, line.len + 1});
    }
    return decoder->status;
}

sm_status sm_record_decoder_feed_kept(sm_record_decoder *decoder, sm_str text, sm_arena *arena,
                                      sm_error *error)
{
    sm_arena own = decoder->arena;
    decoder->arena = *arena;
    decoder->error = error;
    read_line(decoder, drop_bom(decoder, text));
    *arena = decoder->arena;
    decoder->arena = own;
    return decoder->status;
}

void sm_record_decoder_skip(sm_record_decoder *decoder, uint64_t lines, uint64_t bytes)
{
    decoder->line_number += lines;
    decoder->line_offset += bytes;
}

sm_status sm_record_decoder_finish(sm_record_decoder *decoder, sm_error *error)
{
    decoder->error = error;
    if (sm_record_decoder_in_record(decoder))
        sm_record_damaged(decoder, "the text ends too soon");
    parse(decoder, SM_STR("\n")); /* which ends, or spoils, any token that the lexer still holds */
    return decoder->status;
}

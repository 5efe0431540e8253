/*
 * Feeds lines to yajl, less what it need not see. Each line is first copied to an arena that lasts
 * until its record ends, so that strings without escapes are used where they lie.
 */
#include <stdlib.h>

#include "base/error.h"
#include "store/record/abridge.h"
#include "store/record/decoder.h"

sm_status sm_record_decoder_new(sm_record_kind kind, const char *name, sm_record_handler *handler,
                                void *context, sm_record_decoder **out, sm_error *error)
{
    sm_record_decoder *decoder = malloc(sizeof *decoder);
    if (!decoder)
        return sm_fail_memory(error);
    *decoder = (sm_record_decoder){
        .top = decoder->frames,
        .frames = {{.field = sm_schema_of(kind), .target = (char *)&decoder->record}},
        .parser = yajl_alloc(&sm_record_callbacks, NULL, decoder),
        .memo = sm_memo_new(),
        .kind = kind,
        .name = name,
        .handler = handler,
        .context = context,
    };
    sm_status status =
        decoder->parser && decoder->memo ? sm_md5_new(&decoder->md5, error) : sm_fail_memory(error);
    if (status != SM_OK) {
        sm_record_decoder_free(decoder);
        return status;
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
    sm_md5_free(decoder->md5);
    free(decoder->memo);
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
    decoder->parsed = part.ptr;
    if (decoder->status == SM_OK &&
        yajl_parse(decoder->parser, (const unsigned char *)part.ptr, part.len) == yajl_status_error)
        report_syntax(decoder);
}

static void parse_piece(sm_record_decoder *decoder, sm_str piece)
{
    sm_abridged parts;
    if (!sm_abridge(piece, &parts)) {
        parse(decoder, piece);
        return;
    }
    parse(decoder, parts.head);
    /* A block of zeros, as a power cut leaves, could join the texts of two records. */
    if (decoder->kind != SM_RECORD_PAGE_OUTLINE || memchr(parts.text.ptr, 0, parts.text.len))
        parse(decoder, parts.text);
    decoder->type_left_out = true;
    parse(decoder, parts.brace);
    decoder->type_left_out = false;
}

static bool is_in_links(const sm_record_decoder *decoder)
{
    return decoder->top->field == &sm_link_schema;
}

/*
 * From the end of one link to the end of the next, the parser's state does not change, so it need
 * not see a known one. A piece is one whole link if that alone ended in it.
 */
static void read_after_link(sm_record_decoder *decoder, sm_str piece)
{
    sm_frame *list = decoder->top;
    sm_link *link = (sm_link *)sm_buf_reserve(&list->items, sizeof *link);
    if (link && sm_memo_recall(decoder->memo, piece, link)) {
        list->items.len += sizeof *link;
        return;
    }
    uint64_t ends_before = decoder->ends_seen;
    parse_piece(decoder, piece);
    if (decoder->status == SM_OK && decoder->ends_seen == ends_before + 1 && is_in_links(decoder))
        sm_memo_add(decoder->memo, piece, (const sm_link *)list->target);
}

static void read_line(sm_record_decoder *decoder)
{
    sm_str rest = decoder->line;
    bool after_link = false;
    for (sm_str piece; decoder->status == SM_OK && (piece = sm_cut_through_link(&rest)).ptr;) {
        if (after_link)
            read_after_link(decoder, piece);
        else
            parse_piece(decoder, piece);
        after_link = is_in_links(decoder);
    }
    parse(decoder, rest);
}

sm_status sm_record_decoder_feed(sm_record_decoder *decoder, sm_str line, sm_error *error)
{
    static const sm_str bom = SM_STR_INIT("\uFEFF");
    decoder->error = error;
    decoder->line_number++;
    if (!sm_record_decoder_in_record(decoder)) {
        sm_arena_reset(&decoder->arena);
        size_t ignored = sm_str_starts_with(line, bom) ? bom.len : 0;
        decoder->line_offset += ignored;
        line = sm_str_drop(line, ignored);
    }
    decoder->line = sm_arena_copy(&decoder->arena, line);
    if (!decoder->line.ptr)
        return sm_fail_memory(error);
    read_line(decoder);
    decoder->line_offset += line.len;
    return decoder->status;
}

bool sm_record_decoder_in_record(const sm_record_decoder *decoder)
{
    return decoder->top != decoder->frames;
}

sm_status sm_record_decoder_finish(sm_record_decoder *decoder, sm_error *error)
{
    decoder->error = error;
    if (sm_record_decoder_in_record(decoder))
        sm_record_damaged(decoder, "the text ends too soon");
    parse(decoder, SM_STR("\n")); /* which ends, or spoils, any token that the lexer still holds */
    return decoder->status;
}

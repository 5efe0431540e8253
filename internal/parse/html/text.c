#include "parse/html/text.h"

#include "base/block.h"
#include "parse/html/sniff.h"

enum {
    KEPT_BYTES = 256 << 10,
    LONGEST_PIECE = 1 << 20, /* of gathered text: far more than any field has room for */
};

void sm_text_deinit(sm_text_decoder *decoder)
{
    sm_arena_deinit(&decoder->arena);
    sm_converter_deinit(&decoder->converter);
    sm_buf_deinit(&decoder->transcoded);
    sm_buf_deinit(&decoder->converted);
    sm_buf_deinit(&decoder->unescaped);
    sm_buf_deinit(&decoder->collapsed.buf);
}

sm_converter *sm_text_converter(sm_text_decoder *decoder)
{
    if (!decoder->encoding)
        decoder->encoding = sm_sniff_undeclared(decoder->source);
    decoder->encoding_mattered = true;
    if (decoder->unsupported)
        return NULL;
    sm_status status = sm_converter_select(&decoder->converter, decoder->encoding);
    decoder->unsupported = status != SM_OK;
    decoder->failed |= status == SM_ERR_MEMORY;
    return decoder->unsupported ? NULL : &decoder->converter;
}

void sm_text_start(sm_text_decoder *decoder, sm_str body, const sm_encoding *encoding)
{
    sm_arena_reset(&decoder->arena);
    sm_buf_release(&decoder->transcoded, KEPT_BYTES);
    sm_buf_release(&decoder->converted, KEPT_BYTES);
    sm_buf_release(&decoder->unescaped, KEPT_BYTES);
    decoder->source = body;
    decoder->encoding = encoding;
    decoder->encoding_mattered = false;
    decoder->unsupported = false;
    decoder->failed = false;

    if (encoding && encoding->kind == SM_ENCODING_OPAQUE && sm_text_converter(decoder)) {
        sm_converter_decode(&decoder->converter, body, &decoder->transcoded);
        decoder->source = sm_buf_str(&decoder->transcoded);
        decoder->failed = decoder->transcoded.failed;
    }
}

void sm_text_add_source(sm_text_decoder *decoder, sm_buf *out)
{
    sm_converter *converter = sm_text_converter(decoder);
    if (converter && decoder->encoding->kind == SM_ENCODING_OPAQUE)
        sm_buf_add(out, decoder->source);
    else if (converter)
        sm_converter_decode(converter, decoder->source, out);
    out->failed |= decoder->failed;
}

/* Whether `raw` is printable ASCII with no references, and if need be no two spaces in a row. */
static inline bool is_plain(const sm_text_decoder *decoder, sm_str raw, bool single_spaces)
{
    const char *end = decoder->source.ptr + decoder->source.len;
    for (size_t i = 0; i < raw.len; i += SM_BLOCK_BYTES) {
        sm_block block = sm_block_load(raw.ptr + i, end);
        sm_block unusual = (block < ' ') | (block == '&');
        if (single_spaces)
            unusual |= (block == ' ') & (sm_block_load(raw.ptr + i + 1, end) == ' ');
        if (sm_block_bits_within(sm_block_bits(unusual), raw.len - i))
            return false;
    }
    return true;
}

static bool needs_conversion(sm_text_decoder *decoder, sm_str raw)
{
    if (sm_str_is_ascii(raw) || !sm_text_converter(decoder))
        return false;
    sm_encoding_kind kind = decoder->encoding->kind;
    return kind == SM_ENCODING_SINGLE_BYTE || kind == SM_ENCODING_MULTI_BYTE;
}

/* The result lasts until the next call. */
static sm_str decode(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind)
{
    if (needs_conversion(decoder, raw)) {
        sm_buf_reset(&decoder->converted);
        sm_converter_decode(&decoder->converter, raw, &decoder->converted);
        raw = sm_buf_str(&decoder->converted);
    }
    sm_buf_reset(&decoder->unescaped);
    sm_html_unescape(raw, kind, &decoder->unescaped);
    decoder->failed |= decoder->converted.failed || decoder->unescaped.failed;
    return sm_buf_str(&decoder->unescaped);
}

static sm_str keep(sm_text_decoder *decoder, sm_str text)
{
    sm_str kept = sm_arena_copy(&decoder->arena, text);
    decoder->failed |= !kept.ptr;
    return kept;
}

sm_str sm_text_value(sm_text_decoder *decoder, sm_str raw)
{
    if (is_plain(decoder, raw, false))
        return raw;
    return keep(decoder, decode(decoder, raw, SM_TEXT_ATTRIBUTE));
}

/* Writes what there is room for at `out`, after text that began at `start`. Returns the end. */
static char *collapse(sm_gathered *gathered, sm_str piece, const char *start, char *out)
{
    size_t room = gathered->room;
    bool wants_space = gathered->wants_space;
    for (size_t i = 0; i < piece.len; i++) {
        char c = piece.ptr[i];
        if (sm_is_space(c)) {
            wants_space = true;
            continue;
        }
        bool spaced = wants_space && out > start;
        size_t characters = spaced + ((c & 0xC0) != 0x80);
        if (characters > room) {
            room = 0;
            break;
        }
        room -= characters;
        if (spaced)
            *out++ = ' ';
        *out++ = c;
        wants_space = false;
    }
    gathered->room = room;
    gathered->wants_space = wants_space;
    return out;
}

static void append(sm_text_decoder *decoder, sm_gathered *gathered, sm_str piece)
{
    sm_buf *buf = &gathered->buf;
    if (gathered->text.ptr != buf->data) {
        sm_buf_reset(buf);
        sm_buf_add(buf, gathered->text);
    }
    /* A character takes four bytes at most. */
    char *out = sm_buf_reserve(buf, 4 * gathered->room);
    if (out)
        buf->len = (size_t)(collapse(gathered, piece, buf->data, out) - buf->data);
    gathered->text = sm_buf_str(buf);
    decoder->failed |= buf->failed;
}

/* Whether `raw`, which is not empty, is already what gathering it alone would give. */
static inline bool is_finished(const sm_text_decoder *decoder, sm_str raw, size_t max_characters)
{
    return raw.len <= max_characters && raw.ptr[0] != ' ' && raw.ptr[raw.len - 1] != ' ' &&
           is_plain(decoder, raw, true);
}

void sm_text_gather(sm_text_decoder *decoder, sm_gathered *gathered, sm_str raw, sm_text_kind kind)
{
    if (!raw.len || !gathered->room)
        return;
    if (!gathered->text.len && is_finished(decoder, raw, gathered->room)) {
        gathered->text = raw;
        gathered->room -= raw.len;
        gathered->wants_space = false;
    } else {
        raw = sm_str_take(raw, LONGEST_PIECE);
        append(decoder, gathered, is_plain(decoder, raw, false) ? raw : decode(decoder, raw, kind));
    }
}

sm_str sm_text_keep(sm_text_decoder *decoder, const sm_gathered *gathered)
{
    sm_str text = gathered->text;
    return text.ptr == gathered->buf.data ? keep(decoder, text) : text;
}

sm_str sm_text_collapse(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind,
                        size_t max_characters)
{
    if (!raw.len || is_finished(decoder, raw, max_characters))
        return raw;
    sm_gathered_start(&decoder->collapsed, max_characters);
    sm_text_gather(decoder, &decoder->collapsed, raw, kind);
    return sm_text_keep(decoder, &decoder->collapsed);
}

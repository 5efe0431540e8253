#include "parse/html/text.h"

#include "base/block.h"
#include "parse/html/sniff.h"
#include "parse/html/visible.h"

enum {
    KEPT_BYTES = 256 << 10,
    LONGEST_PIECE = 1 << 20, /* of text to collapse: far more than any field has room for */
};

void sm_text_deinit(sm_text_decoder *decoder)
{
    sm_arena_deinit(&decoder->arena);
    sm_converter_deinit(&decoder->converter);
    sm_buf_deinit(&decoder->transcoded);
    sm_buf_deinit(&decoder->converted);
    sm_buf_deinit(&decoder->unescaped);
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
static inline bool is_plain(sm_str raw, const char *end, bool single_spaces)
{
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

bool sm_text_needs_conversion(sm_text_decoder *decoder, sm_str raw)
{
    if (decoder->encoding && decoder->encoding->kind == SM_ENCODING_UTF8) {
        decoder->encoding_mattered = true; /* it may have; a look would cost more than it saves */
        return false;
    }
    if (sm_str_is_ascii(raw) || !sm_text_converter(decoder))
        return false;
    sm_encoding_kind kind = decoder->encoding->kind;
    return kind == SM_ENCODING_SINGLE_BYTE || kind == SM_ENCODING_MULTI_BYTE;
}

/* The result lasts until the next call. */
static sm_str decode(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind)
{
    if (sm_text_needs_conversion(decoder, raw)) {
        sm_buf_reset(&decoder->converted);
        sm_converter_decode(&decoder->converter, raw, &decoder->converted);
        raw = sm_buf_str(&decoder->converted);
    }
    sm_buf_reset(&decoder->unescaped);
    sm_html_unescape(raw, kind, &decoder->unescaped);
    decoder->failed |= decoder->converted.failed || decoder->unescaped.failed;
    return sm_buf_str(&decoder->unescaped);
}

static const char *source_end(const sm_text_decoder *decoder)
{
    return decoder->source.ptr + decoder->source.len;
}

sm_str sm_text_value(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind)
{
    if (is_plain(raw, source_end(decoder), false))
        return raw;
    sm_str kept = sm_arena_copy(&decoder->arena, decode(decoder, raw, kind));
    decoder->failed |= !kept.ptr;
    return kept;
}

/* Returns how many bytes it wrote to `out`. */
static size_t collapse_spaces(sm_str text, size_t max_characters, char *out)
{
    size_t length = 0;
    bool wants_space = false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (sm_is_space(c) || c == SM_WORD_BREAK) {
            wants_space = length;
            continue;
        }
        size_t characters = wants_space + ((c & 0xC0) != 0x80);
        if (characters > max_characters)
            break;
        max_characters -= characters;
        out[length] = ' ';
        length += wants_space;
        out[length++] = c;
        wants_space = false;
    }
    return length;
}

/* The bytes up to `end` are readable. */
static inline sm_str collapse(sm_text_decoder *decoder, sm_str raw, const char *end,
                              sm_text_kind kind, size_t max_characters)
{
    if (!raw.len || (raw.len <= max_characters && raw.ptr[0] != ' ' &&
                     raw.ptr[raw.len - 1] != ' ' && is_plain(raw, end, true)))
        return raw;
    sm_str text = decode(decoder, sm_str_take(raw, LONGEST_PIECE), kind);
    char *out = sm_arena_reserve(&decoder->arena, SM_MIN(text.len, 4 * max_characters));
    decoder->failed |= !out;
    return out ? sm_arena_commit(&decoder->arena, collapse_spaces(text, max_characters, out))
               : SM_STR("");
}

sm_str sm_text_collapse(sm_text_decoder *decoder, sm_str raw, sm_text_kind kind,
                        size_t max_characters)
{
    return collapse(decoder, raw, source_end(decoder), kind, max_characters);
}

sm_str sm_text_collapse_visible(sm_text_decoder *decoder, sm_str raw, size_t max_characters)
{
    raw = sm_visible_trim(raw);
    return collapse(decoder, raw, raw.ptr + raw.len + SM_VISIBLE_PADDING, SM_TEXT_DATA,
                    max_characters);
}

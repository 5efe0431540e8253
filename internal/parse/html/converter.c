#include "parse/html/converter.h"

#include "base/utf8.h"

enum {
    USER_DEFINED_BASE = 0xF700
};

/* Asking byte by byte also keeps iconv from composing accents, which browsers leave apart. */
static uint16_t decode_byte(iconv_t decoder, unsigned char byte, sm_buf *scratch)
{
    if (!decoder)
        return USER_DEFINED_BASE + byte;
    sm_buf_reset(scratch);
    sm_iconv_convert(decoder, &(sm_str){(const char *)&byte, 1}, scratch);
    sm_iconv_finish(decoder, scratch);
    sm_str utf8 = sm_buf_str(scratch);
    if (utf8.len)
        return (uint16_t)sm_utf8_next(&utf8);
    /* The gaps that Windows leaves among the C1 controls stand for those controls. */
    return byte < 0xA0 ? byte : SM_REPLACEMENT_CHARACTER;
}

static bool fill_upper_half(sm_converter *converter)
{
    SM_SCOPED(sm_buf) scratch = {0};
    for (unsigned i = 0; !scratch.failed && i < SM_COUNT(converter->upper_half); i++)
        converter->upper_half[i] = decode_byte(converter->decoder, 0x80 + i, &scratch);
    return !scratch.failed;
}

void sm_converter_deinit(sm_converter *converter)
{
    if (converter->decoder)
        iconv_close(converter->decoder);
    if (converter->encoder)
        iconv_close(converter->encoder);
    *converter = (sm_converter){0};
}

sm_status sm_converter_select(sm_converter *converter, const sm_encoding *encoding)
{
    if (converter->encoding == encoding)
        return SM_OK;
    sm_converter_deinit(converter);
    if (encoding->decoder)
        converter->decoder = sm_iconv_open("UTF-8", encoding->decoder);
    if (encoding->encoder)
        converter->encoder = sm_iconv_open(encoding->encoder, "UTF-8");
    if ((encoding->decoder && !converter->decoder) || (encoding->encoder && !converter->encoder))
        return SM_ERR_FORMAT;
    if (encoding->kind == SM_ENCODING_SINGLE_BYTE && !fill_upper_half(converter))
        return SM_ERR_MEMORY;
    converter->encoding = encoding;
    return SM_OK;
}

/* How many bytes one U+FFFD replaces. An ASCII byte after a lead byte is read again. */
static size_t error_length(const sm_encoding *encoding, sm_str rest)
{
    if (encoding->kind == SM_ENCODING_OPAQUE)
        return encoding->encoder ? 1 : 2; /* ISO-2022-JP, or else UTF-16 */
    unsigned char lead = rest.ptr[0];
    bool is_pair = lead > 0x80 && lead < 0xFF && rest.len > 1 && (rest.ptr[1] & 0x80);
    return is_pair ? 2 : 1;
}

static void decode_with_iconv(sm_converter *converter, sm_str rest, sm_buf *out)
{
    while (rest.len && !out->failed) {
        sm_iconv_convert(converter->decoder, &rest, out);
        if (!rest.len)
            break;
        sm_utf8_add(out, SM_REPLACEMENT_CHARACTER);
        rest = sm_str_drop(rest, error_length(converter->encoding, rest));
    }
    sm_iconv_finish(converter->decoder, out);
}

/* Moves the ASCII at the start of `rest` to `out`. False if nothing else is left. */
static bool copy_ascii(sm_str *rest, sm_buf *out)
{
    size_t length = 0;
    for (uint64_t word; length + sizeof word <= rest->len; length += sizeof word) {
        memcpy(&word, rest->ptr + length, sizeof word);
        if (word & UINT64_C(0x8080808080808080))
            break;
    }
    while (length < rest->len && !(rest->ptr[length] & 0x80))
        length++;
    sm_buf_append(out, rest->ptr, length);
    *rest = sm_str_drop(*rest, length);
    return rest->len;
}

void sm_converter_decode(sm_converter *converter, sm_str bytes, sm_buf *out)
{
    if (converter->encoding->kind == SM_ENCODING_UTF8) {
        while (copy_ascii(&bytes, out))
            sm_utf8_add(out, sm_utf8_next(&bytes));
    } else if (converter->encoding->kind == SM_ENCODING_SINGLE_BYTE) {
        for (; copy_ascii(&bytes, out); bytes = sm_str_drop(bytes, 1))
            sm_utf8_add(out, converter->upper_half[bytes.ptr[0] & 0x7F]);
    } else if (converter->decoder) {
        decode_with_iconv(converter, bytes, out);
    } else if (bytes.len) {
        sm_utf8_add(out, SM_REPLACEMENT_CHARACTER); /* all that "replacement" ever gives */
    }
}

static void add_unmappable(uint32_t code_point, sm_buf *out)
{
    sm_buf_add_text(out, "%26%23");
    sm_buf_add_u64(out, code_point);
    sm_buf_add_text(out, "%3B");
}

static void encode_by_table(const sm_converter *converter, uint32_t code_point, sm_buf *out)
{
    if (code_point < 0x80) {
        sm_buf_add_char(out, (char)code_point);
        return;
    }
    for (size_t i = 0; i < SM_COUNT(converter->upper_half); i++) {
        if (converter->upper_half[i] == code_point && code_point != SM_REPLACEMENT_CHARACTER) {
            sm_buf_add_char(out, (char)(0x80 + i));
            return;
        }
    }
    add_unmappable(code_point, out);
}

void sm_converter_encode_query(sm_converter *converter, sm_str utf8, sm_buf *out)
{
    if (converter->encoding->kind == SM_ENCODING_SINGLE_BYTE) {
        while (utf8.len)
            encode_by_table(converter, sm_utf8_next(&utf8), out);
    } else if (converter->encoder) {
        while (utf8.len && !out->failed) {
            sm_iconv_convert(converter->encoder, &utf8, out);
            sm_iconv_finish(converter->encoder, out);
            if (utf8.len)
                add_unmappable(sm_utf8_next(&utf8), out);
        }
    } else {
        sm_buf_add(out, utf8);
    }
}

#include "store/output/escape.h"

#include "base/block.h"
#include "base/utf8.h"
#include "parse/url/percent.h"

#define PLAIN_IN_TARGET SM_URI_UNRESERVED "/?:@!$&'()*+,;="

enum {
    DOT_PIECE_BYTES = 2048
};

/* What each ASCII character is written as, where not as itself. */
typedef const char *const escapes[128];

static bool is_unwritable(uint32_t code_point)
{
    bool control = code_point < 0x20 || (code_point >= 0x7F && code_point <= 0x9F);
    return control || code_point == 0xFFFE || code_point == 0xFFFF;
}

static size_t count_plain(sm_str text, escapes table)
{
    size_t count = 0;
    for (; count < text.len; count++) {
        unsigned char c = (unsigned char)text.ptr[count];
        if (c < 0x20 || c >= 0x7F || table[c])
            break;
    }
    return count;
}

static void add_escaped(sm_buf *buf, sm_str text, escapes table)
{
    while (text.len) {
        size_t plain = count_plain(text, table);
        sm_buf_append(buf, text.ptr, plain);
        text = sm_str_drop(text, plain);
        if (!text.len)
            return;
        uint32_t code_point = sm_utf8_next(&text);
        if (code_point < 0x80 && table[code_point])
            sm_buf_add_text(buf, table[code_point]);
        else
            sm_utf8_add(buf, is_unwritable(code_point) ? SM_REPLACEMENT_CHARACTER : code_point);
    }
}

static bool looks_like_formula(sm_str text)
{
    if (text.len && (text.ptr[0] == '\t' || text.ptr[0] == '\r'))
        return true;
    text = sm_str_trim(text);
    if (!text.len)
        return false;
    uint32_t first = sm_utf8_next(&text);
    /* East Asian editions of Excel read the full-width signs as the ASCII ones. */
    if (first > 0xFF00 && first < 0xFF5F)
        first -= 0xFEE0;
    return first == '=' || first == '+' || first == '-' || first == '@';
}

/* Importers may split a field at a semicolon or a tab too. */
static bool needs_csv_quotes(sm_str text)
{
    for (size_t i = 0; i < text.len; i += SM_BLOCK_BYTES) {
        sm_block bytes = sm_block_load(text.ptr + i, text.ptr + text.len);
        sm_block special =
            ~sm_block_in_range(bytes, ' ', '~') | (bytes == '"') | (bytes == ',') | (bytes == ';');
        if (sm_block_bits_within(sm_block_bits(special), text.len - i))
            return true;
    }
    return false;
}

void sm_csv_add_field(sm_buf *buf, sm_str text)
{
    static escapes table = {['"'] = "\"\"", ['\t'] = "\t", ['\n'] = "\n", ['\r'] = "\r"};
    bool formula = looks_like_formula(text);
    if (!formula && !needs_csv_quotes(text)) {
        sm_buf_add(buf, text);
        return;
    }
    sm_buf_add_text(buf, formula ? "\"'" : "\"");
    add_escaped(buf, text, table);
    sm_buf_add_char(buf, '"');
}

void sm_xml_add_text(sm_buf *buf, sm_str text)
{
    static escapes table = {
        ['&'] = "&amp;",   ['<'] = "&lt;",  ['>'] = "&gt;",   ['"'] = "&quot;",
        ['\''] = "&apos;", ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;",
    };
    add_escaped(buf, text, table);
}

static bool is_plain_in_dot(char c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '&' && c != '\\';
}

static void add_dot_string(sm_buf *buf, sm_str text, bool is_label)
{
    static escapes table = {['"'] = "\\\"", ['\t'] = " ", ['\n'] = " ", ['\r'] = " "};
    sm_buf_add_char(buf, '"');
    size_t piece_start = buf->len;
    bool escapes_next = false; /* an odd number of backslashes came last */
    while (text.len) {
        /* Graphviz refuses a string of over 16 KB, but not a sum of shorter ones. */
        if (buf->len - piece_start >= DOT_PIECE_BYTES && !escapes_next) {
            sm_buf_add_text(buf, "\" + \"");
            piece_start = buf->len;
        }
        size_t plain = 0;
        while (plain < SM_MIN(text.len, (size_t)DOT_PIECE_BYTES) &&
               is_plain_in_dot(text.ptr[plain]))
            plain++;
        if (plain) {
            sm_buf_append(buf, text.ptr, plain);
            text = sm_str_drop(text, plain);
            escapes_next = false;
            continue;
        }
        const char *start = text.ptr;
        sm_utf8_next(&text);
        /* DOT has no way to put a lone backslash before a quote, so there it is doubled too. */
        if ((is_label && *start == '\\') || (escapes_next && *start == '"'))
            sm_buf_add_char(buf, '\\');
        add_escaped(buf, sm_str_between(start, text.ptr), table);
        sm_buf_add_text(buf, is_label && *start == '&' ? "amp;" : "");
        escapes_next = !is_label && !escapes_next && *start == '\\';
    }
    sm_buf_add_text(buf, escapes_next ? "\\\"" : "\"");
}

void sm_dot_add_label(sm_buf *buf, sm_str text)
{
    add_dot_string(buf, text, true);
}

void sm_dot_add_string(sm_buf *buf, sm_str text)
{
    add_dot_string(buf, text, false);
}

void sm_uri_add_target(sm_buf *buf, sm_str target)
{
    while (target.ptr) {
        sm_percent_add(buf, sm_str_cut(&target, '%'), PLAIN_IN_TARGET);
        bool is_escape =
            target.len >= 2 && sm_hex_value(target.ptr[0]) >= 0 && sm_hex_value(target.ptr[1]) >= 0;
        if (target.ptr)
            sm_buf_add_text(buf, is_escape ? "%" : "%25");
    }
}

void sm_dot_add_link(sm_buf *buf, sm_str url)
{
    /* Graphviz copies a link into SVG with no escaping. */
    SM_SCOPED(sm_buf) safe = {0};
    sm_percent_add(&safe, url, PLAIN_IN_TARGET "%[]");
    sm_dot_add_label(buf, sm_buf_str(&safe));
    buf->failed |= safe.failed;
}

#include "parse/html/unescape.h"

#include <stdlib.h>

#include "base/utf8.h"

enum {
    LONGEST_NAME = 31,
    LONGEST_BARE_NAME = 6,
    PAST_UNICODE = 0x110000,
};

typedef struct entity {
    char name[LONGEST_NAME + 1];
    bool may_be_bare; /* is known without its semicolon too */
    uint32_t code_points[2];
} entity;

static const entity entities[] = {
#include "parse/html/entities.inc"
};

/* These spare nearly every reference the search. */
static const struct {
    sm_str source;
    uint32_t meaning;
} commonest[] = {
    {SM_STR_INIT("lt;"), '<'},       {SM_STR_INIT("gt;"), '>'},
    {SM_STR_INIT("amp;"), '&'},      {SM_STR_INIT("nbsp;"), 0xA0},
    {SM_STR_INIT("quot;"), '"'},     {SM_STR_INIT("rsquo;"), 0x2019},
    {SM_STR_INIT("lsquo;"), 0x2018}, {SM_STR_INIT("rdquo;"), 0x201D},
    {SM_STR_INIT("ldquo;"), 0x201C}, {SM_STR_INIT("mdash;"), 0x2014},
    {SM_STR_INIT("ndash;"), 0x2013}, {SM_STR_INIT("hellip;"), 0x2026},
};

/* References to the C1 controls mean what windows-1252 has there. */
static const uint16_t c1_meanings[32] = {
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
};

static int compare_names(const void *name, const void *item)
{
    return strcmp(name, ((const entity *)item)->name);
}

static const entity *find_entity(sm_str name)
{
    char key[LONGEST_NAME + 1] = {0};
    memcpy(key, name.ptr, name.len);
    return bsearch(key, entities, SM_COUNT(entities), sizeof *entities, compare_names);
}

/* The longest name that `rest` starts with, and its length with any semicolon. */
static const entity *match_entity(sm_str rest, size_t *length)
{
    size_t run = 0;
    while (run < rest.len && run < LONGEST_NAME && sm_is_alnum(rest.ptr[run]))
        run++;
    const entity *found = NULL;
    if (run < rest.len && rest.ptr[run] == ';')
        found = find_entity(sm_str_take(rest, run));
    if (found) {
        *length = run + 1;
        return found;
    }
    for (*length = SM_MIN(run, (size_t)LONGEST_BARE_NAME); *length > 1; --*length) {
        found = find_entity(sm_str_take(rest, *length));
        if (found && found->may_be_bare)
            return found;
    }
    return NULL;
}

/* `rest` follows the '&'. Returns how much of it the reference takes: 0 if there is none. */
static size_t read_named(sm_str rest, sm_text_kind kind, uint32_t code_points[2])
{
#pragma GCC unroll 16
    for (size_t i = 0; i < SM_COUNT(commonest); i++) {
        sm_str source = commonest[i].source;
        if (rest.len >= source.len && memcmp(rest.ptr, source.ptr, source.len) == 0) {
            code_points[0] = commonest[i].meaning;
            return source.len;
        }
    }
    size_t length;
    const entity *found = match_entity(rest, &length);
    if (!found)
        return 0;
    bool runs_on = rest.ptr[length - 1] != ';' && length < rest.len &&
                   (rest.ptr[length] == '=' || sm_is_alnum(rest.ptr[length]));
    if (runs_on && kind == SM_TEXT_ATTRIBUTE)
        return 0;
    memcpy(code_points, found->code_points, sizeof found->code_points);
    return length;
}

static uint32_t meaning_of_number(uint32_t number)
{
    if (number == 0 || number >= PAST_UNICODE || (number >= 0xD800 && number <= 0xDFFF))
        return SM_REPLACEMENT_CHARACTER;
    return number >= 0x80 && number < 0xA0 ? c1_meanings[number - 0x80] : number;
}

/* As read_named, where `rest` starts with '#'. */
static size_t read_numeric(sm_str rest, uint32_t *code_point)
{
    bool is_hex = rest.len > 1 && sm_to_lower(rest.ptr[1]) == 'x';
    int radix = is_hex ? 16 : 10;
    size_t first_digit = is_hex ? 2 : 1;
    size_t length = first_digit;
    uint32_t number = 0;
    for (; length < rest.len; length++) {
        int digit = sm_hex_value(rest.ptr[length]);
        if (digit < 0 || digit >= radix)
            break;
        number = SM_MIN(number * radix + digit, (uint32_t)PAST_UNICODE);
    }
    if (length == first_digit)
        return 0;
    *code_point = meaning_of_number(number);
    return length + (length < rest.len && rest.ptr[length] == ';');
}

void sm_html_reference(sm_str *rest, sm_text_kind kind, uint32_t code_points[2])
{
    sm_str name = sm_str_drop(*rest, 1);
    size_t length = 0;
    code_points[0] = '&';
    code_points[1] = 0;
    if (name.len && kind != SM_TEXT_RAW)
        length = name.ptr[0] == '#' ? read_numeric(name, code_points)
                                    : read_named(name, kind, code_points);
    *rest = sm_str_drop(name, length);
}

static bool stands_for_itself(char c)
{
    return (signed char)c > 0 && c != '&' && c != '\r';
}

void sm_html_unescape(sm_str source, sm_text_kind kind, sm_buf *out)
{
    while (source.len) {
        size_t run = 0;
        while (run < source.len && stands_for_itself(source.ptr[run]))
            run++;
        if (run) {
            sm_buf_append(out, source.ptr, run);
            source = sm_str_drop(source, run);
        } else if (source.ptr[0] == '&') {
            uint32_t code_points[2];
            sm_html_reference(&source, kind, code_points);
            sm_utf8_add(out, code_points[0]);
            if (code_points[1])
                sm_utf8_add(out, code_points[1]);
        } else if (source.ptr[0] == '\r') {
            sm_buf_add_char(out, '\n');
            source = sm_str_drop(source, sm_str_starts_with(source, SM_STR("\r\n")) ? 2 : 1);
        } else {
            uint32_t code_point = sm_utf8_next(&source);
            if (code_point || kind != SM_TEXT_DATA)
                sm_utf8_add(out, code_point ? code_point : SM_REPLACEMENT_CHARACTER);
        }
    }
}

#include "parse/html/sniff.h"

#include "base/utf8.h"

enum {
    PRESCAN_BYTES = 1024
};

const sm_encoding *sm_sniff_bom(sm_str *body)
{
    static const struct {
        sm_str mark;
        sm_str label;
    } boms[] = {
        {SM_STR_INIT("\xEF\xBB\xBF"), SM_STR_INIT("utf-8")},
        {SM_STR_INIT("\xFE\xFF"), SM_STR_INIT("utf-16be")},
        {SM_STR_INIT("\xFF\xFE"), SM_STR_INIT("utf-16le")},
    };
    for (size_t i = 0; i < SM_COUNT(boms); i++) {
        if (sm_str_skip(body, boms[i].mark))
            return sm_encoding_for_label(boms[i].label);
    }
    return NULL;
}

/* A label that could be read as ASCII cannot be right about UTF-16. */
static const sm_encoding *for_inner_label(sm_str label)
{
    const sm_encoding *encoding = sm_encoding_for_label(label);
    if (!encoding)
        return NULL;
    if (sm_str_starts_with(sm_str_of(encoding->name), SM_STR("UTF-16")))
        return sm_encoding_for_label(SM_STR("utf-8"));
    if (strcmp(encoding->name, "x-user-defined") == 0)
        return sm_encoding_for_label(SM_STR("windows-1252"));
    return encoding;
}

/* `rest` follows the '='. */
static sm_str parameter_value(sm_str rest)
{
    rest = sm_str_trim(rest);
    if (rest.len && (rest.ptr[0] == '"' || rest.ptr[0] == '\'')) {
        char quote = rest.ptr[0];
        rest = sm_str_drop(rest, 1);
        sm_str value = sm_str_cut(&rest, quote);
        return rest.ptr ? value : SM_ABSENT;
    }
    return sm_str_before(rest, SM_SPACES ";");
}

/* The standard's "extracting a character encoding from a meta element", for any `name`. */
static sm_str find_parameter(sm_str text, sm_str name)
{
    for (; text.len; text = sm_str_drop(text, 1)) {
        if (!sm_str_starts_with_nocase(text, name))
            continue;
        sm_str rest = sm_str_trim_start(sm_str_drop(text, name.len));
        if (sm_str_skip(&rest, SM_STR("=")))
            return parameter_value(rest);
    }
    return SM_ABSENT;
}

const sm_encoding *sm_sniff_meta(const sm_element *meta)
{
    const sm_encoding *encoding = for_inner_label(sm_element_get(meta, SM_ATTR_CHARSET));
    if (encoding)
        return encoding;
    if (!sm_str_equal_nocase(sm_element_get(meta, SM_ATTR_HTTP_EQUIV), SM_STR("content-type")))
        return NULL;
    sm_str content = sm_element_get(meta, SM_ATTR_CONTENT);
    return for_inner_label(find_parameter(content, SM_STR("charset")));
}

const sm_encoding *sm_sniff_xml_declaration(sm_str body)
{
    if (!sm_str_starts_with(body, SM_STR("<?xml")))
        return NULL;
    sm_str start = sm_str_take(body, PRESCAN_BYTES);
    return for_inner_label(find_parameter(sm_str_cut(&start, '>'), SM_STR("encoding")));
}

const sm_encoding *sm_sniff_prescan(sm_tokenizer *tokenizer, sm_str body)
{
    sm_token token;
    sm_tokenizer_start(tokenizer, sm_str_take(body, PRESCAN_BYTES));
    do {
        sm_tokenizer_next(tokenizer, &token);
        bool is_meta = token.kind == SM_TOKEN_START_TAG && token.element.tag == SM_TAG_META;
        const sm_encoding *encoding = is_meta ? sm_sniff_meta(&token.element) : NULL;
        if (encoding)
            return encoding;
    } while (token.kind != SM_TOKEN_END);
    return sm_sniff_xml_declaration(body);
}

static bool looks_like_utf8(sm_str rest)
{
    bool beyond_ascii = false;
    while (rest.len) {
        unsigned high = sm_block_bits(sm_block_load(rest.ptr, rest.ptr + rest.len));
        rest = sm_str_drop(rest, high ? __builtin_ctz(high) : SM_BLOCK_BYTES);
        if (!high)
            continue;
        bool spells_replacement = sm_str_starts_with(rest, SM_STR("\uFFFD"));
        if (sm_utf8_next(&rest) == SM_REPLACEMENT_CHARACTER && !spells_replacement)
            return false;
        beyond_ascii = true;
    }
    return beyond_ascii;
}

const sm_encoding *sm_sniff_undeclared(sm_str body)
{
    return sm_encoding_for_label(looks_like_utf8(body) ? SM_STR("utf-8") : SM_STR("windows-1252"));
}

#include "parse/html/targets.h"

enum {
    MOST_RULES = 4
};

/* An element's rules, up to one with SM_ATTR_OTHER. */
typedef sm_target_rule rule_list[MOST_RULES + 1];

static bool separates_words(char c)
{
    return sm_is_space(c) || c == ',';
}

bool sm_words_contain(sm_str list, sm_str word)
{
    while (list.len >= word.len) {
        size_t length = 0;
        while (length < list.len && !separates_words(list.ptr[length]))
            length++;
        if (sm_str_equal_nocase(sm_str_take(list, length), word))
            return true;
        list = sm_str_drop(list, length + 1);
    }
    return false;
}

static bool has_rel(const sm_element *element, sm_str word)
{
    return sm_words_contain(sm_element_get(element, SM_ATTR_REL), word);
}

static bool loads_asset(const sm_element *link)
{
    static const sm_str rels[] = {
        SM_STR_INIT("stylesheet"),       SM_STR_INIT("icon"),
        SM_STR_INIT("preload"),          SM_STR_INIT("modulepreload"),
        SM_STR_INIT("apple-touch-icon"), SM_STR_INIT("apple-touch-icon-precomposed"),
        SM_STR_INIT("mask-icon"),
    };
    for (size_t i = 0; i < SM_COUNT(rels); i++) {
        if (has_rel(link, rels[i]))
            return true;
    }
    return false;
}

static bool is_canonical(const sm_element *link)
{
    return has_rel(link, SM_STR("canonical"));
}

static bool is_translation(const sm_element *link)
{
    return sm_element_has(link, SM_ATTR_HREFLANG) && has_rel(link, SM_STR("alternate"));
}

static bool is_refresh(const sm_element *meta)
{
    return sm_str_equal_nocase(sm_element_get(meta, SM_ATTR_HTTP_EQUIV), SM_STR("refresh"));
}

static bool is_image_button(const sm_element *input)
{
    return sm_str_equal_nocase(sm_element_get(input, SM_ATTR_TYPE), SM_STR("image"));
}

static bool lacks_href(const sm_element *element)
{
    return !sm_element_has(element, SM_ATTR_HREF);
}

/* clang-format off */
#define ALWAYS(attribute, kind)     {SM_ATTR_##attribute, SM_TARGET_##kind, NULL}
#define WHEN(attribute, kind, test) {SM_ATTR_##attribute, SM_TARGET_##kind, test}

/* An HTML element here also needs the trait SM_IS_SOUGHT or SM_IS_RAW. */
static const rule_list rules[][SM_TAG_COUNT] = {
    [SM_NS_HTML] = {
        [SM_TAG_A]      = {ALWAYS(HREF, LINK)},
        [SM_TAG_AREA]   = {ALWAYS(HREF, LINK)},
        [SM_TAG_FRAME]  = {ALWAYS(SRC, FRAME)},
        [SM_TAG_IFRAME] = {ALWAYS(SRC, FRAME)},
        [SM_TAG_META]   = {WHEN(CONTENT, REFRESH, is_refresh)},
        [SM_TAG_LINK]   = {WHEN(HREF, ASSET, loads_asset),
                           WHEN(IMAGESRCSET, SRCSET, loads_asset),
                           WHEN(HREF, CANONICAL, is_canonical),
                           WHEN(HREF, ALTERNATE, is_translation)},
        [SM_TAG_SCRIPT] = {ALWAYS(SRC, ASSET)},
        [SM_TAG_IMG]    = {ALWAYS(SRC, ASSET), ALWAYS(SRCSET, SRCSET)},
        [SM_TAG_IMAGE]  = {ALWAYS(SRC, ASSET), ALWAYS(SRCSET, SRCSET)},
        [SM_TAG_SOURCE] = {ALWAYS(SRC, ASSET), ALWAYS(SRCSET, SRCSET)},
        [SM_TAG_INPUT]  = {WHEN(SRC, ASSET, is_image_button)},
        [SM_TAG_VIDEO]  = {ALWAYS(SRC, ASSET), ALWAYS(POSTER, ASSET)},
        [SM_TAG_AUDIO]  = {ALWAYS(SRC, ASSET)},
        [SM_TAG_TRACK]  = {ALWAYS(SRC, ASSET)},
        [SM_TAG_EMBED]  = {ALWAYS(SRC, ASSET)},
        [SM_TAG_OBJECT] = {ALWAYS(DATA, ASSET)},
    },
    [SM_NS_SVG] = {
        [SM_TAG_A]      = {ALWAYS(HREF, LINK), WHEN(XLINK_HREF, LINK, lacks_href)},
        [SM_TAG_IMAGE]  = {ALWAYS(HREF, ASSET), WHEN(XLINK_HREF, ASSET, lacks_href)},
        [SM_TAG_SCRIPT] = {ALWAYS(HREF, ASSET), WHEN(XLINK_HREF, ASSET, lacks_href)},
        [SM_TAG_USE]    = {ALWAYS(HREF, ASSET), WHEN(XLINK_HREF, ASSET, lacks_href)},
    },
};
/* clang-format on */

const sm_target_rule *sm_target_next_rule(const sm_element *element, const sm_target_rule *previous)
{
    if (element->space >= SM_COUNT(rules))
        return NULL;
    const sm_target_rule *rule = previous ? previous + 1 : rules[element->space][element->tag];
    for (; rule->attribute != SM_ATTR_OTHER; rule++) {
        if (sm_element_has(element, rule->attribute) && (!rule->applies || rule->applies(element)))
            return rule;
    }
    return NULL;
}

/* Removes the bytes at the start of `rest` that pass `test`, and returns them. */
static sm_str take_while(sm_str *rest, bool (*test)(char c))
{
    size_t length = 0;
    while (length < rest->len && test(rest->ptr[length]))
        length++;
    sm_str taken = sm_str_take(*rest, length);
    *rest = sm_str_drop(*rest, length);
    return taken;
}

static bool skip(sm_str *rest, sm_str prefix)
{
    bool found = sm_str_starts_with_nocase(*rest, prefix);
    if (found)
        *rest = sm_str_drop(*rest, prefix.len);
    return found;
}

static bool is_not_space(char c)
{
    return !sm_is_space(c);
}

static void skip_descriptors(sm_str *rest)
{
    bool in_parentheses = false;
    for (; rest->len && (in_parentheses || rest->ptr[0] != ','); *rest = sm_str_drop(*rest, 1))
        in_parentheses = in_parentheses ? rest->ptr[0] != ')' : rest->ptr[0] == '(';
}

sm_str sm_srcset_next(sm_str *rest)
{
    take_while(rest, separates_words);
    sm_str url = take_while(rest, is_not_space);
    if (!url.len)
        return SM_ABSENT;
    if (url.ptr[url.len - 1] != ',')
        skip_descriptors(rest);
    while (url.ptr[url.len - 1] == ',')
        url.len--;
    return url;
}

static bool is_part_of_delay(char c)
{
    return sm_is_digit(c) || c == '.';
}

static sm_str unquote(sm_str url)
{
    if (!url.len || (url.ptr[0] != '"' && url.ptr[0] != '\''))
        return url;
    sm_str rest = sm_str_drop(url, 1);
    return sm_str_cut(&rest, url.ptr[0]);
}

/* The standard's "shared declarative refresh steps". */
sm_str sm_refresh_url(sm_str content)
{
    sm_str rest = sm_str_trim(content);
    if (!take_while(&rest, is_part_of_delay).len)
        return SM_ABSENT;
    bool spaced = take_while(&rest, sm_is_space).len;
    if (!skip(&rest, SM_STR(";")) && !skip(&rest, SM_STR(",")) && !spaced)
        return SM_ABSENT;
    rest = sm_str_trim(rest);

    sm_str labelled = rest;
    if (skip(&labelled, SM_STR("url"))) {
        take_while(&labelled, sm_is_space);
        if (skip(&labelled, SM_STR("=")))
            rest = sm_str_trim(labelled);
    }
    sm_str url = unquote(rest);
    return url.len ? url : SM_ABSENT;
}

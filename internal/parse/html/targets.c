#include "parse/html/targets.h"

#define ICON_RELS "icon apple-touch-icon apple-touch-icon-precomposed mask-icon"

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

/* `words` are separated by spaces. */
static bool has_any(sm_str list, const char *words)
{
    for (sm_str rest = sm_str_of(words); rest.ptr;) {
        if (sm_words_contain(list, sm_str_cut(&rest, ' ')))
            return true;
    }
    return false;
}

static bool has_any_rel(const sm_element *link, const char *words)
{
    return has_any(sm_element_get(link, SM_ATTR_REL), words);
}

static bool loads_asset(const sm_element *link)
{
    return has_any_rel(link, "stylesheet preload modulepreload " ICON_RELS);
}

static bool is_canonical(const sm_element *link)
{
    return has_rel(link, SM_STR("canonical"));
}

static bool is_next(const sm_element *link)
{
    return has_rel(link, SM_STR("next"));
}

static bool is_previous(const sm_element *link)
{
    return has_rel(link, SM_STR("prev")) || has_rel(link, SM_STR("previous"));
}

static bool is_feed(const sm_element *link)
{
    return has_rel(link, SM_STR("alternate")) &&
           has_any(sm_element_get(link, SM_ATTR_TYPE),
                   "application/rss+xml application/atom+xml application/feed+json");
}

static bool is_manifest(const sm_element *link)
{
    return has_rel(link, SM_STR("manifest"));
}

static bool loads_on_demand(const sm_element *link)
{
    bool is_version = has_rel(link, SM_STR("alternate")) && !sm_element_has(link, SM_ATTR_TYPE) &&
                      !sm_element_has(link, SM_ATTR_HREFLANG);
    return is_version || has_any_rel(link, "prefetch amphtml author help license search image_src "
                                           "apple-touch-startup-image");
}

static bool has_other_rel(const sm_element *link)
{
    return !sm_target_next_rule(link, NULL) && !is_feed(link) && !is_manifest(link) &&
           !loads_on_demand(link) &&
           !has_any_rel(link, "preconnect dns-prefetch pingback webmention");
}

/* A POST may go to a function of the host, which is no file. */
static bool is_sent_by_get(const sm_element *form)
{
    return !has_any(sm_element_get(form, SM_ATTR_METHOD), "post dialog");
}

/* Authors put names there too. */
static bool cites_url(const sm_element *quote)
{
    sm_str cite = sm_str_trim(sm_element_get(quote, SM_ATTR_CITE));
    return !sm_str_contains(cite, SM_STR(" ")) &&
           (sm_str_contains(cite, SM_STR("/")) || sm_str_extension(cite).len > 1);
}

/* Pages write Open Graph's properties as names, and Twitter's names as properties. */
static bool names_any(const sm_element *meta, const char *words)
{
    return has_any(sm_element_get(meta, SM_ATTR_PROPERTY), words) ||
           has_any(sm_element_get(meta, SM_ATTR_NAME), words);
}

static bool is_preview_image(const sm_element *meta)
{
    return names_any(meta,
                     "og:image og:image:url og:image:secure_url twitter:image twitter:image:src");
}

static bool is_preview_player(const sm_element *meta)
{
    return names_any(meta, "og:video og:video:url og:video:secure_url og:audio twitter:player");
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
#define RULES(...) (const sm_target_rule[]){__VA_ARGS__, {.attribute = SM_ATTR_OTHER}}
#define WHEN(attribute, kind, expects, test) \
    {SM_ATTR_##attribute, SM_TARGET_##kind, SM_RESOURCE_##expects, test}
#define ALWAYS(attribute, kind, expects) WHEN(attribute, kind, expects, NULL)

#define IMAGE_RULES RULES(ALWAYS(SRC, ASSET, IMAGE), ALWAYS(SRCSET, SRCSET, IMAGE))
#define LAZY_SRCSETS \
    ALWAYS(DATA_SRCSET, LAZY_SRCSET, IMAGE), ALWAYS(DATA_LAZY_SRCSET, LAZY_SRCSET, IMAGE)
#define SVG_RULES(kind, expects) \
    RULES(ALWAYS(HREF, kind, expects), WHEN(XLINK_HREF, kind, expects, lacks_href))

/* An HTML element here also needs the trait SM_IS_SIGNIFICANT or SM_IS_RAW. */
static const sm_target_rule *const usual_rules[SM_NS_MATHML + 1][SM_TAG_COUNT] = {
    [SM_NS_HTML] = {
        [SM_TAG_A]      = RULES(ALWAYS(HREF, LINK, ANY)),
        [SM_TAG_AREA]   = RULES(ALWAYS(HREF, LINK, ANY)),
        [SM_TAG_FRAME]  = RULES(ALWAYS(SRC, FRAME, ANY)),
        [SM_TAG_IFRAME] = RULES(ALWAYS(SRC, FRAME, ANY)),
        [SM_TAG_META]   = RULES(WHEN(CONTENT, REFRESH, ANY, is_refresh)),
        [SM_TAG_LINK]   = RULES(WHEN(HREF, ASSET, ANY, loads_asset),
                                WHEN(IMAGESRCSET, SRCSET, IMAGE, loads_asset),
                                WHEN(HREF, CANONICAL, ANY, is_canonical),
                                WHEN(HREF, ALTERNATE, ANY, is_translation),
                                WHEN(HREF, NEXT, ANY, is_next),
                                WHEN(HREF, PREVIOUS, ANY, is_previous)),
        [SM_TAG_SCRIPT] = RULES(ALWAYS(SRC, ASSET, SCRIPT)),
        [SM_TAG_IMG]    = IMAGE_RULES,
        [SM_TAG_IMAGE]  = IMAGE_RULES,
        [SM_TAG_SOURCE] = RULES(ALWAYS(SRC, ASSET, MEDIA), ALWAYS(SRCSET, SRCSET, IMAGE)),
        [SM_TAG_INPUT]  = RULES(WHEN(SRC, ASSET, IMAGE, is_image_button)),
        [SM_TAG_VIDEO]  = RULES(ALWAYS(SRC, ASSET, MEDIA), ALWAYS(POSTER, ASSET, IMAGE)),
        [SM_TAG_AUDIO]  = RULES(ALWAYS(SRC, ASSET, MEDIA)),
        [SM_TAG_TRACK]  = RULES(ALWAYS(SRC, ASSET, MEDIA)),
        [SM_TAG_EMBED]  = RULES(ALWAYS(SRC, ASSET, ANY)),
        [SM_TAG_OBJECT] = RULES(ALWAYS(DATA, ASSET, ANY)),
    },
    [SM_NS_SVG] = {
        [SM_TAG_A]      = SVG_RULES(LINK, ANY),
        [SM_TAG_IMAGE]  = SVG_RULES(ASSET, IMAGE),
        [SM_TAG_SCRIPT] = SVG_RULES(ASSET, SCRIPT),
        [SM_TAG_USE]    = SVG_RULES(ASSET, IMAGE),
    },
};

static const sm_target_rule *const extra_rules[SM_TAG_COUNT] = {
    [SM_TAG_META]   = RULES(WHEN(CONTENT, ASSET, IMAGE, is_preview_image),
                            WHEN(CONTENT, ASSET, ANY, is_preview_player)),
    [SM_TAG_LINK]   = RULES(WHEN(HREF, ASSET, FEED, is_feed),
                            WHEN(HREF, ASSET, MANIFEST, is_manifest),
                            WHEN(HREF, ASSET, ANY, loads_on_demand),
                            WHEN(HREF, IF_LOCAL, ANY, has_other_rel)),
    [SM_TAG_FORM]   = RULES(WHEN(ACTION, IF_LOCAL, ANY, is_sent_by_get)),
    [SM_TAG_BUTTON] = RULES(ALWAYS(FORMACTION, IF_LOCAL, ANY)),
    [SM_TAG_BLOCKQUOTE] = RULES(WHEN(CITE, ASSET, ANY, cites_url)),
    [SM_TAG_Q]      = RULES(WHEN(CITE, ASSET, ANY, cites_url)),
    [SM_TAG_IMG]    = RULES(ALWAYS(DATA_SRC, LAZY, IMAGE), ALWAYS(DATA_LAZY_SRC, LAZY, IMAGE),
                            ALWAYS(DATA_ORIGINAL, LAZY, IMAGE),
                            ALWAYS(DATA_LAZY, LAZY_IMAGE, IMAGE), LAZY_SRCSETS),
    [SM_TAG_SOURCE] = RULES(ALWAYS(DATA_SRC, LAZY, MEDIA), LAZY_SRCSETS),
    [SM_TAG_VIDEO]  = RULES(ALWAYS(DATA_SRC, LAZY, MEDIA), ALWAYS(DATA_POSTER, LAZY, IMAGE)),
    [SM_TAG_AUDIO]  = RULES(ALWAYS(DATA_SRC, LAZY, MEDIA)),
    [SM_TAG_IFRAME] = RULES(ALWAYS(DATA_SRC, LAZY, ANY), ALWAYS(DATA_LAZY_SRC, LAZY, ANY),
                            ALWAYS(SRCDOC, SRCDOC, ANY)),
    [SM_TAG_BODY]   = RULES(ALWAYS(BACKGROUND, ASSET, IMAGE)),
    [SM_TAG_TABLE]  = RULES(ALWAYS(BACKGROUND, ASSET, IMAGE)),
    [SM_TAG_TD]     = RULES(ALWAYS(BACKGROUND, ASSET, IMAGE)),
};

static const sm_target_rule *const background_rules =
    RULES(ALWAYS(DATA_BG, LAZY_IMAGE, IMAGE), ALWAYS(DATA_BACKGROUND, LAZY_IMAGE, IMAGE),
          ALWAYS(DATA_BACKGROUND_IMAGE, LAZY_IMAGE, IMAGE));
/* clang-format on */

static const sm_target_rule *first_that_applies(const sm_element *element,
                                                const sm_target_rule *rule)
{
    for (; rule && rule->attribute != SM_ATTR_OTHER; rule++) {
        if (sm_element_has(element, rule->attribute) && (!rule->applies || rule->applies(element)))
            return rule;
    }
    return NULL;
}

const sm_target_rule *sm_target_next_rule(const sm_element *element, const sm_target_rule *previous)
{
    return first_that_applies(element,
                              previous ? previous + 1 : usual_rules[element->space][element->tag]);
}

const sm_target_rule *sm_target_next_extra_rule(const sm_element *element,
                                                const sm_target_rule *previous)
{
    if (element->space != SM_NS_HTML)
        return NULL;
    return first_that_applies(element, previous ? previous + 1 : extra_rules[element->tag]);
}

const sm_target_rule *sm_target_next_background_rule(const sm_element *element,
                                                     const sm_target_rule *previous)
{
    return first_that_applies(element, previous ? previous + 1 : background_rules);
}

sm_resource sm_target_expects(const sm_element *element, const sm_target_rule *rule)
{
    if (element->tag != SM_TAG_LINK || rule->kind != SM_TARGET_ASSET || rule->expects)
        return rule->expects;
    sm_str as = sm_element_get(element, SM_ATTR_AS);
    if (has_any_rel(element, "stylesheet") || has_any(as, "style"))
        return SM_RESOURCE_STYLE;
    if (has_any_rel(element, "modulepreload") || has_any(as, "script worker"))
        return SM_RESOURCE_SCRIPT;
    if (has_any(as, "font audio video track"))
        return SM_RESOURCE_MEDIA;
    bool is_image = has_any(as, "image") || has_any_rel(element, ICON_RELS " image_src");
    return is_image ? SM_RESOURCE_IMAGE : SM_RESOURCE_ANY;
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

bool sm_refresh_is_instant(sm_str content)
{
    sm_str rest = sm_str_trim(content);
    while (skip(&rest, SM_STR("0")))
        continue;
    return !take_while(&rest, sm_is_digit).len; /* a fraction is ignored */
}

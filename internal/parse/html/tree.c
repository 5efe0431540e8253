#include "parse/html/tree.h"

#include "parse/html/media_type.h"
#include "parse/html/regions.h"

enum {
    HTML_TAG = SM_STATE_TAG | SM_STATE_SPACE, /* equals a tag only for an HTML element */

    /* Which start tags are HTML inside the element. */
    ADMITS = 3 << 10,
    ADMITS_ALL = 0,             /* HTML, and HTML integration points */
    ADMITS_MOST = 1 << 10,      /* MathML text integration points */
    ADMITS_SVG = 2 << 10,       /* annotation-xml */
    ADMITS_BREAKOUTS = 3 << 10, /* the rest of SVG and MathML */
    PLAIN_SVG = SM_NS_SVG << SM_STATE_SPACE_SHIFT | ADMITS_BREAKOUTS,

    /* The kinds of element at which the standard's searches of the stack stop. */
    SCOPE = 1 << 12,
    SPECIAL = 1 << 13,
    ITEM_SCOPE = 1 << 14, /* special, but not address, div or p */
    TABLE_SCOPE = 1 << 15,
    BUTTON = 1 << 16,
    LIST = 1 << 17,
    HEADING = 1 << 18,

    /* Inherited: a start tag of the same kind would find an element to close. */
    IN_PARAGRAPH = 1 << 19,
    IN_ITEM = 1 << 20,    /* li, dd or dt */
    IN_CONTROL = 1 << 21, /* a or button */

    INHERITED = IN_PARAGRAPH | IN_ITEM | IN_CONTROL | -SM_IN_TEMPLATE,
    SPECIAL_TRAITS = SM_IS_BLOCK | SM_IS_SPECIAL | SM_IS_SCOPE | SM_IS_TABLE_PART,
};

enum {
    SHALLOW_DEPTH = 32,
    MAX_DEEP_SEARCHES = 200000,
};

static bool is_item(sm_tag tag)
{
    return tag == SM_TAG_LI || tag == SM_TAG_DD || tag == SM_TAG_DT;
}

static sm_tree_effect effect_of(sm_tag tag, unsigned traits)
{
    uint32_t set = (traits & SM_IS_SCOPE ? SCOPE : 0) | (traits & SM_IS_HEADING ? HEADING : 0);
    if (traits & SPECIAL_TRAITS)
        set |= tag == SM_TAG_ADDRESS || tag == SM_TAG_DIV || tag == SM_TAG_P ? SPECIAL
                                                                             : SPECIAL | ITEM_SCOPE;
    set |= tag == SM_TAG_TABLE || tag == SM_TAG_TEMPLATE ? TABLE_SCOPE : 0;
    set |= tag == SM_TAG_OL || tag == SM_TAG_UL ? LIST : 0;
    set |= tag == SM_TAG_BUTTON ? BUTTON : 0;
    uint32_t ended = (set & (SCOPE | BUTTON) ? IN_PARAGRAPH : 0) | (set & ITEM_SCOPE ? IN_ITEM : 0);
    set |= tag == SM_TAG_P ? IN_PARAGRAPH : 0;
    set |= tag == SM_TAG_A || tag == SM_TAG_BUTTON ? IN_CONTROL : 0;
    set |= is_item(tag) ? IN_ITEM : 0;
    set |= tag == SM_TAG_ARTICLE || tag == SM_TAG_SECTION || tag == SM_TAG_MAIN ? SM_IN_SECTION : 0;
    set |= tag == SM_TAG_NOSCRIPT ? SM_IN_NOSCRIPT : 0;
    return (sm_tree_effect){(uint32_t)INHERITED & ~ended, set | tag};
}

void sm_tree_init(sm_tree *tree)
{
    sm_tree_start(tree);
    tree->states[0] = SM_REGION_CONTENT << SM_STATE_REGION_SHIFT;
    for (sm_tag tag = 0; tag < SM_TAG_COUNT; tag++)
        tree->effects[tag] = effect_of(tag, sm_tag_names[tag].traits);
}

/*
 * The depth at which a search of the stack gives up. Millions of stray end tags deep in a page
 * would take seconds, so after many deep searches only the innermost elements are looked at.
 */
static unsigned search_limit(sm_tree *tree)
{
    if (tree->depth <= SHALLOW_DEPTH)
        return 0;
    if (tree->deep_searches == MAX_DEEP_SEARCHES)
        return tree->depth - SHALLOW_DEPTH;
    tree->deep_searches++;
    return 0;
}

/* The innermost element with `(state & mask) == want` and no `barrier` inside it; else 0. */
static unsigned find_state(sm_tree *tree, uint32_t mask, uint32_t want, uint32_t barrier)
{
    for (unsigned depth = tree->depth, limit = search_limit(tree); depth > limit; depth--) {
        if ((tree->states[depth] & mask) == want)
            return depth;
        if (tree->states[depth] & barrier)
            break;
    }
    return 0;
}

static unsigned find(sm_tree *tree, sm_tag tag, uint32_t barrier)
{
    return find_state(tree, HTML_TAG, tag, barrier);
}

static bool is_at(const sm_tree *tree, unsigned depth, sm_tag tag)
{
    return (tree->states[depth] & HTML_TAG) == tag;
}

unsigned sm_tree_find_html(const sm_tree *tree, sm_tag tag)
{
    unsigned depth = tree->depth;
    while (depth && !is_at(tree, depth, tag))
        depth--;
    return depth;
}

/* Closes the element at `depth`, unless that is 0, with all inside it. Returns `depth`. */
static unsigned close_at(sm_tree *tree, unsigned depth)
{
    if (depth)
        tree->depth = depth - 1;
    return depth;
}

static unsigned close_paragraph(sm_tree *tree)
{
    return sm_tree_state(tree) & IN_PARAGRAPH ? close_at(tree, find(tree, SM_TAG_P, 0)) : 0;
}

/* The adoption agency algorithm, in effect: blocks inside the element stay open without it. */
static unsigned close_formatting(sm_tree *tree, sm_tag tag)
{
    unsigned depth = close_at(tree, find(tree, tag, SPECIAL));
    if (!depth && (depth = find(tree, tag, SCOPE))) {
        tree->states[depth] &= ~(uint32_t)SM_STATE_TAG;
        tree->name_hashes[depth] = 0;
    }
    return depth;
}

static void close_item(sm_tree *tree, sm_tag tag)
{
    unsigned depth = find_state(tree, ITEM_SCOPE, ITEM_SCOPE, 0);
    if (is_at(tree, depth, SM_TAG_LI) == (tag == SM_TAG_LI))
        close_at(tree, depth);
}

static bool is_section(sm_tag tag)
{
    return tag == SM_TAG_TBODY || tag == SM_TAG_THEAD || tag == SM_TAG_TFOOT;
}

static bool is_cell(sm_tag tag)
{
    return tag == SM_TAG_TD || tag == SM_TAG_TH;
}

/* A section lies right inside its table, a row inside that, and then a cell. */
static bool prepare_in_table(sm_tree *tree, sm_tag tag)
{
    unsigned parent = find_state(tree, TABLE_SCOPE, TABLE_SCOPE, 0);
    if (!parent)
        return false;
    if ((is_cell(tag) || tag == SM_TAG_TR) && parent < tree->depth &&
        is_section(sm_tree_html_tag(tree, parent + 1))) {
        parent++;
        if (is_cell(tag) && parent < tree->depth && is_at(tree, parent + 1, SM_TAG_TR))
            parent++;
    }
    tree->depth = parent;
    return true;
}

static bool prepare_for_html(sm_tree *tree, sm_tag tag)
{
    unsigned traits = sm_tag_names[tag].traits;
    if (traits & SM_IS_TABLE_PART)
        return prepare_in_table(tree, tag);

    if (tag == SM_TAG_A && (sm_tree_state(tree) & IN_CONTROL))
        close_formatting(tree, tag);
    else if (tag == SM_TAG_BUTTON || tag == SM_TAG_TABLE) /* tables nest only through cells */
        close_at(tree, find(tree, tag, SCOPE));
    else if (is_item(tag) && (sm_tree_state(tree) & IN_ITEM))
        close_item(tree, tag);
    if (traits & SM_IS_BLOCK)
        close_paragraph(tree);
    if ((traits & SM_IS_HEADING) && (sm_tree_state(tree) & HEADING))
        tree->depth--;
    return true;
}

bool sm_tree_can_omit(const sm_tree *tree, sm_tag tag)
{
    return (sm_tag_names[tag].traits & SM_IS_SHAPE) &&
           (sm_tree_state(tree) & (SM_STATE_SPACE | ADMITS)) == PLAIN_SVG;
}

bool sm_tree_find_shortcut(const sm_tree *tree, sm_tag tag, bool is_end, sm_tree_shortcut *out)
{
    unsigned traits = sm_tag_names[tag].traits;
    if (traits & SM_IS_SHAPE) {
        *out = (sm_tree_shortcut){.mask = SM_STATE_SPACE | ADMITS, .want = PLAIN_SVG};
        return true;
    }
    if (is_end) {
        *out = (sm_tree_shortcut){.mask = HTML_TAG | SM_STATE_WATCHED, .want = tag, .step = -1};
        out->want |= tag == SM_TAG_SVG ? SM_NS_SVG << SM_STATE_SPACE_SHIFT : 0;
        return tag != SM_TAG_OTHER;
    }
    *out = (sm_tree_shortcut){.mask = SM_STATE_SPACE,
                              .effect = tree->effects[tag],
                              .step = traits & SM_IS_EMPTY ? 0 : 1,
                              .closes_same_tag = is_item(tag) || is_cell(tag) || tag == SM_TAG_P};
    out->mask |= traits & SM_IS_BLOCK ? IN_PARAGRAPH : 0;
    out->mask |= traits & SM_IS_HEADING ? HEADING : 0;
    out->mask |= is_item(tag) ? IN_ITEM : 0;
    out->mask |= tag == SM_TAG_A || tag == SM_TAG_BUTTON ? IN_CONTROL : 0;
    if (traits & SM_IS_TABLE_PART) {
        out->mask = HTML_TAG;
        out->want = is_cell(tag) ? SM_TAG_TR : tag == SM_TAG_TR ? SM_TAG_TBODY : SM_TAG_TABLE;
    }
    return tag != SM_TAG_OTHER && tag != SM_TAG_TABLE && tag != SM_TAG_TEMPLATE &&
           tag != SM_TAG_SVG && tag != SM_TAG_MATH && !(traits & SM_IS_RAW);
}

static bool is_admitted(const sm_tree *tree, sm_tag tag)
{
    switch (sm_tree_state(tree) & ADMITS) {
    case ADMITS_ALL:
        return true;
    case ADMITS_MOST:
        return tag != SM_TAG_MGLYPH && tag != SM_TAG_MALIGNMARK;
    case ADMITS_SVG:
        return tag == SM_TAG_SVG;
    default:
        return false;
    }
}

static bool breaks_out(const sm_element *element)
{
    if (element->tag == SM_TAG_FONT)
        return sm_element_has(element, SM_ATTR_COLOR) || sm_element_has(element, SM_ATTR_FACE) ||
               sm_element_has(element, SM_ATTR_SIZE);
    return sm_tag_names[element->tag].traits & SM_IS_BREAKOUT;
}

static void break_out(sm_tree *tree)
{
    while ((sm_tree_state(tree) & ADMITS) > ADMITS_MOST)
        tree->depth--;
}

bool sm_tree_prepare(sm_tree *tree, sm_token *token)
{
    sm_element *element = &token->element;
    tree->depth = SM_MIN(tree->depth, (unsigned)SM_TREE_FULL_DEPTH);
    if (!is_admitted(tree, element->tag)) {
        if (!breaks_out(element)) {
            element->space = sm_tree_namespace(tree);
            return true;
        }
        break_out(tree);
    }
    element->space = element->tag == SM_TAG_SVG    ? SM_NS_SVG
                     : element->tag == SM_TAG_MATH ? SM_NS_MATHML
                                                   : SM_NS_HTML;
    return prepare_for_html(tree, element->tag);
}

static uint32_t admitted_by_foreign(const sm_element *element)
{
    sm_tag tag = element->tag;
    if (element->space == SM_NS_SVG) {
        bool resumes = tag == SM_TAG_FOREIGNOBJECT || tag == SM_TAG_DESC || tag == SM_TAG_TITLE;
        return resumes ? ADMITS_ALL : ADMITS_BREAKOUTS;
    }
    if (tag == SM_TAG_ANNOTATION_XML) {
        bool is_html = sm_type_is_html(sm_element_get(element, SM_ATTR_ENCODING));
        return is_html ? ADMITS_ALL : ADMITS_SVG;
    }
    bool is_text = tag == SM_TAG_MI || tag == SM_TAG_MO || tag == SM_TAG_MN || tag == SM_TAG_MS ||
                   tag == SM_TAG_MTEXT;
    return is_text ? ADMITS_MOST : ADMITS_BREAKOUTS;
}

static sm_tree_effect effect_of_foreign(const sm_element *element)
{
    sm_tag tag = element->tag;
    uint32_t admits = admitted_by_foreign(element);
    sm_tree_effect effect = effect_of(SM_TAG_OTHER, admits == ADMITS_BREAKOUTS ? 0 : SM_IS_SCOPE);
    effect.set |= tag | element->space << SM_STATE_SPACE_SHIFT | admits;
    effect.set |= tag == SM_TAG_A ? IN_CONTROL : 0;
    effect.set |= tag == SM_TAG_SCRIPT || tag == SM_TAG_STYLE ? SM_IN_CODE : 0;
    effect.set |= tag == SM_TAG_TITLE || tag == SM_TAG_DESC ? SM_IN_TOOLTIP : 0;
    return effect;
}

/* FNV-1a of the name in lower case, or 0 for a known tag. */
static uint64_t hash_name(sm_tag tag, sm_str name)
{
    if (tag != SM_TAG_OTHER)
        return 0;
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < name.len; i++)
        hash = (hash ^ (unsigned char)sm_to_lower(name.ptr[i])) * UINT64_C(0x100000001B3);
    return hash;
}

static void push(sm_tree *tree, sm_tree_effect effect, sm_str name)
{
    uint32_t state = (sm_tree_state(tree) & effect.keep) | effect.set;
    tree->states[++tree->depth] = state;
    tree->names[tree->depth] = name;
    tree->name_hashes[tree->depth] = hash_name(state & SM_STATE_TAG, name);
}

static void open_implied_parents(sm_tree *tree, sm_tag tag)
{
    if ((is_cell(tag) || tag == SM_TAG_TR) && (sm_tree_state(tree) & TABLE_SCOPE))
        push(tree, tree->effects[SM_TAG_TBODY], SM_STR("tbody"));
    if (is_cell(tag) && !is_at(tree, tree->depth, SM_TAG_TR))
        push(tree, tree->effects[SM_TAG_TR], SM_STR("tr"));
}

/* The content of a declarative shadow root is shown, unlike that of other templates. */
static bool is_inert_template(const sm_element *element)
{
    if (element->tag != SM_TAG_TEMPLATE || element->space != SM_NS_HTML)
        return false;
    sm_str mode = sm_element_get(element, SM_ATTR_SHADOWROOTMODE);
    return !sm_str_equal_nocase(mode, SM_STR("open")) &&
           !sm_str_equal_nocase(mode, SM_STR("closed"));
}

void sm_tree_open(sm_tree *tree, sm_str name, const sm_element *element)
{
    bool is_html = element->space == SM_NS_HTML;
    if (is_html)
        open_implied_parents(tree, element->tag);
    uint32_t outer = sm_tree_state(tree);
    push(tree, is_html ? tree->effects[element->tag] : effect_of_foreign(element), name);

    uint32_t *state = &tree->states[tree->depth];
    sm_region region = sm_region_of(element, sm_state_region(outer), outer & SM_IN_SECTION);
    *state = (*state & ~(uint32_t)SM_STATE_REGION) | region << SM_STATE_REGION_SHIFT;
    if (sm_element_has(element, SM_ATTR_ROLE) && sm_role_is_section(element))
        *state |= SM_IN_SECTION;
    if (is_inert_template(element))
        *state |= SM_IN_TEMPLATE;
    if ((*state ^ outer) & SM_STATE_SETTING)
        *state |= SM_STATE_WATCHED;
}

/* The innermost element of the token's name: a foreign one, or an HTML one in no special one. */
static unsigned find_named(sm_tree *tree, const sm_token *token, bool foreign)
{
    sm_tag tag = token->element.tag;
    uint64_t hash = hash_name(tag, token->name);
    for (unsigned depth = tree->depth, limit = search_limit(tree); depth > limit; depth--) {
        uint32_t state = tree->states[depth];
        bool is_foreign = state & SM_STATE_SPACE;
        if (is_foreign == foreign && (state & SM_STATE_TAG) == tag &&
            (tag != SM_TAG_OTHER || tree->name_hashes[depth] == hash))
            return depth;
        if (foreign ? !is_foreign : state & SPECIAL)
            break;
    }
    return 0;
}

static unsigned close_html(sm_tree *tree, const sm_token *token)
{
    sm_tag tag = token->element.tag;
    unsigned traits = sm_tag_names[tag].traits;
    if (traits & (SM_IS_EMPTY | SM_IS_RAW))
        return 0;
    if (traits & SM_IS_FORMATTING)
        return close_formatting(tree, tag);
    if (traits & SM_IS_HEADING)
        return close_at(tree, find_state(tree, HEADING, HEADING, SCOPE));
    if ((traits & SM_IS_TABLE_PART) || tag == SM_TAG_TABLE)
        return close_at(tree, find(tree, tag, TABLE_SCOPE));
    if (tag == SM_TAG_TEMPLATE)
        return close_at(tree, find(tree, tag, 0));
    if (tag == SM_TAG_P)
        return close_paragraph(tree);
    if (traits & SPECIAL_TRAITS)
        return close_at(tree, find(tree, tag, tag == SM_TAG_LI ? SCOPE | LIST : SCOPE));
    return close_at(tree, find_named(tree, token, false));
}

unsigned sm_tree_close(sm_tree *tree, const sm_token *token)
{
    sm_tag tag = token->element.tag;
    if (tag != SM_TAG_OTHER && is_at(tree, tree->depth, tag))
        return close_at(tree, tree->depth);

    if (sm_tree_namespace(tree) != SM_NS_HTML) {
        unsigned depth = find_named(tree, token, true);
        if (tag == SM_TAG_P || tag == SM_TAG_BR)
            break_out(tree);
        else if (depth)
            return close_at(tree, depth);
    }
    return close_html(tree, token);
}

#include "parse/html/tree.h"

#include "parse/html/media_type.h"

enum {
    ADMITS_ALL,       /* HTML, and HTML integration points */
    ADMITS_MOST,      /* MathML text integration points */
    ADMITS_SVG,       /* annotation-xml */
    ADMITS_BREAKOUTS, /* the rest of SVG and MathML */
};

enum {
    SPECIAL_TRAITS = SM_IS_BLOCK | SM_IS_SPECIAL | SM_IS_SCOPE | SM_IS_TABLE_PART,
    NAME_HASHES = SM_TREE_KINDS / 2 - SM_TAG_COUNT,
    MAX_HASH_COLLISIONS = 8,
    NO_KIND = 2 * SM_TAG_OTHER, /* unused otherwise, since other tags go by hash */
};

static unsigned kind_of(sm_tag tag, sm_str name, bool foreign)
{
    if (tag != SM_TAG_OTHER)
        return 2 * tag + foreign;
    unsigned hash = sm_name_slot(sm_name_key(name, name.ptr + name.len), SM_GOLDEN_MULTIPLIER);
    return 2 * (SM_TAG_COUNT + hash % NAME_HASHES) + foreign;
}

static const sm_open_element *current(const sm_tree *tree)
{
    return &tree->open[tree->depth];
}

static unsigned innermost(const sm_tree *tree, sm_tag tag)
{
    return tree->innermost[2 * tag];
}

static bool is_at(const sm_tree *tree, unsigned depth, sm_tag tag)
{
    return tree->open[depth].kind == 2 * tag;
}

/* Leaves `depth` elements open. */
static void pop_to(sm_tree *tree, unsigned depth)
{
    for (; tree->depth > depth; tree->depth--)
        tree->innermost[current(tree)->kind] = current(tree)->outer_twin;
}

/* Every search that reaches the root ends here. */
static unsigned ask_ancestors(sm_tree *tree)
{
    tree->unsure |= tree->partial;
    return 0;
}

/* `depth`, if that is an element with no `barrier` inside it; else 0. */
static unsigned reach(sm_tree *tree, unsigned depth, unsigned barrier)
{
    if (!depth && !barrier)
        return ask_ancestors(tree);
    return depth >= barrier ? depth : 0;
}

static unsigned close_within(sm_tree *tree, unsigned depth, unsigned barrier)
{
    depth = reach(tree, depth, barrier);
    if (depth)
        pop_to(tree, depth - 1);
    return depth;
}

static unsigned scope(const sm_tree *tree)
{
    return current(tree)->nearest.scope;
}

static unsigned table_scope(const sm_tree *tree)
{
    return SM_MAX(innermost(tree, SM_TAG_TABLE), innermost(tree, SM_TAG_TEMPLATE));
}

static unsigned close_paragraph(sm_tree *tree)
{
    unsigned barrier = SM_MAX(scope(tree), innermost(tree, SM_TAG_BUTTON));
    return close_within(tree, innermost(tree, SM_TAG_P), barrier);
}

static unsigned innermost_heading(const sm_tree *tree)
{
    unsigned depth = 0;
    for (sm_tag tag = SM_TAG_H1; tag <= SM_TAG_H6; tag++)
        depth = SM_MAX(depth, innermost(tree, tag));
    return depth;
}

/* The adoption agency algorithm, in effect: blocks inside the element stay open without it. */
static unsigned close_formatting(sm_tree *tree, sm_tag tag)
{
    unsigned depth = reach(tree, innermost(tree, tag), scope(tree));
    if (depth > current(tree)->nearest.special) {
        pop_to(tree, depth - 1);
    } else if (depth) {
        tree->innermost[2 * tag] = tree->open[depth].outer_twin;
        tree->open[depth].kind = NO_KIND;
    }
    return depth;
}

static void close_list_item(sm_tree *tree, sm_tag tag, sm_tag other)
{
    unsigned depth = SM_MAX(innermost(tree, tag), innermost(tree, other));
    close_within(tree, depth, current(tree)->nearest.item_scope);
}

static void open_implied(sm_tree *tree, sm_tag tag)
{
    sm_tree_open(tree, sm_tag_names[tag].text, &(sm_element){.tag = tag});
}

static bool is_section_at(const sm_tree *tree, unsigned depth)
{
    return is_at(tree, depth, SM_TAG_TBODY) || is_at(tree, depth, SM_TAG_THEAD) ||
           is_at(tree, depth, SM_TAG_TFOOT);
}

/* A section lies right inside its table, a row inside that, and then a cell. */
static bool make_way_in_table(sm_tree *tree, sm_tag tag)
{
    unsigned parent = reach(tree, table_scope(tree), 0);
    if (!parent)
        return false;
    bool is_cell = tag == SM_TAG_TD || tag == SM_TAG_TH;
    if ((is_cell || tag == SM_TAG_TR) && parent < tree->depth && is_section_at(tree, parent + 1)) {
        parent++;
        if (is_cell && parent < tree->depth && is_at(tree, parent + 1, SM_TAG_TR))
            parent++;
    }
    pop_to(tree, parent);
    return true;
}

/* Tables nest only through cells and captions. */
static void close_table_before_table(sm_tree *tree)
{
    unsigned table = reach(tree, innermost(tree, SM_TAG_TABLE), table_scope(tree));
    unsigned cell = SM_MAX(innermost(tree, SM_TAG_TD), innermost(tree, SM_TAG_TH));
    if (table > SM_MAX(cell, innermost(tree, SM_TAG_CAPTION)))
        pop_to(tree, table - 1);
}

static bool make_way_for_html(sm_tree *tree, sm_tag tag)
{
    unsigned traits = sm_tag_names[tag].traits;
    if (traits & SM_IS_TABLE_PART)
        return make_way_in_table(tree, tag);

    if (tag == SM_TAG_A && innermost(tree, tag))
        close_formatting(tree, tag);
    else if (tag == SM_TAG_BUTTON)
        close_within(tree, innermost(tree, tag), scope(tree));
    if (!(traits & SM_IS_BLOCK))
        return true;

    if (tag == SM_TAG_LI)
        close_list_item(tree, SM_TAG_LI, SM_TAG_LI);
    else if (tag == SM_TAG_DD || tag == SM_TAG_DT)
        close_list_item(tree, SM_TAG_DD, SM_TAG_DT);
    else if (tag == SM_TAG_TABLE)
        close_table_before_table(tree);
    close_paragraph(tree);
    if ((traits & SM_IS_HEADING) && tree->depth && innermost_heading(tree) == tree->depth)
        pop_to(tree, tree->depth - 1);
    return true;
}

static bool is_admitted(const sm_tree *tree, sm_tag tag)
{
    switch (current(tree)->admits) {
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
    while (current(tree)->admits > ADMITS_MOST)
        pop_to(tree, tree->depth - 1);
}

bool sm_tree_make_way(sm_tree *tree, sm_token *token)
{
    sm_element *element = &token->element;
    /* A cell can bring two implied parents. */
    if (tree->depth > SM_TREE_MAX_DEPTH - 3)
        pop_to(tree, SM_TREE_MAX_DEPTH - 3);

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
    /* What the outermost element of a partial tree closes is of no interest. */
    return (tree->partial && !tree->depth) || make_way_for_html(tree, element->tag);
}

static unsigned admitted_by_foreign(const sm_element *element)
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

static void open_implied_parents(sm_tree *tree, sm_tag tag)
{
    if (tag == SM_TAG_TR && !is_section_at(tree, tree->depth))
        open_implied(tree, SM_TAG_TBODY);
    if ((tag == SM_TAG_TD || tag == SM_TAG_TH) && !is_at(tree, tree->depth, SM_TAG_TR))
        open_implied(tree, SM_TAG_TR);
}

void sm_tree_open(sm_tree *tree, sm_str name, const sm_element *element)
{
    sm_tag tag = element->tag;
    bool foreign = element->space != SM_NS_HTML;
    unsigned admits = foreign ? admitted_by_foreign(element) : ADMITS_ALL;
    unsigned traits = sm_tag_names[tag].traits;
    if (foreign)
        traits = admits == ADMITS_BREAKOUTS ? 0 : SM_IS_SCOPE;
    if (traits & SM_IS_TABLE_PART)
        open_implied_parents(tree, tag);

    uint16_t depth = (uint16_t)++tree->depth;
    sm_open_element *opened = &tree->open[depth];
    opened->name = name;
    opened->kind = (uint16_t)kind_of(tag, name, foreign);
    opened->outer_twin = tree->innermost[opened->kind];
    opened->space = (uint8_t)element->space;
    opened->admits = (uint8_t)admits;
    tree->innermost[opened->kind] = depth;

    opened->nearest = opened[-1].nearest;
    if (!foreign)
        opened->nearest.html = depth;
    if (traits & SM_IS_SCOPE)
        opened->nearest.scope = depth;
    if (traits & SPECIAL_TRAITS) {
        opened->nearest.special = depth;
        if (tag != SM_TAG_ADDRESS && tag != SM_TAG_DIV && tag != SM_TAG_P)
            opened->nearest.item_scope = depth;
    }
}

static unsigned innermost_named(const sm_tree *tree, const sm_token *token, bool foreign)
{
    unsigned depth = tree->innermost[kind_of(token->element.tag, token->name, foreign)];
    if (token->element.tag != SM_TAG_OTHER)
        return depth;
    for (int tries = 0; depth && tries < MAX_HASH_COLLISIONS; tries++) {
        if (sm_str_equal_nocase(tree->open[depth].name, token->name))
            return depth;
        depth = tree->open[depth].outer_twin;
    }
    return 0;
}

static unsigned close_html(sm_tree *tree, const sm_token *token)
{
    sm_tag tag = token->element.tag;
    unsigned traits = sm_tag_names[tag].traits;
    unsigned depth = innermost_named(tree, token, false);
    if (traits & (SM_IS_EMPTY | SM_IS_RAW))
        return 0;
    if (traits & SM_IS_FORMATTING)
        return close_formatting(tree, tag);
    if (traits & SM_IS_HEADING)
        return close_within(tree, innermost_heading(tree), scope(tree));
    if ((traits & SM_IS_TABLE_PART) || tag == SM_TAG_TABLE)
        return close_within(tree, depth, table_scope(tree));
    if (tag == SM_TAG_TEMPLATE)
        return depth ? close_within(tree, depth, 0) : 0;
    if (tag == SM_TAG_P)
        return close_paragraph(tree);
    if (tag == SM_TAG_LI) {
        unsigned list = SM_MAX(innermost(tree, SM_TAG_OL), innermost(tree, SM_TAG_UL));
        return close_within(tree, depth, SM_MAX(list, scope(tree)));
    }
    if (traits & SPECIAL_TRAITS)
        return close_within(tree, depth, scope(tree));
    return close_within(tree, depth, current(tree)->nearest.special);
}

unsigned sm_tree_close(sm_tree *tree, const sm_token *token)
{
    sm_tag tag = token->element.tag;
    if (is_at(tree, tree->depth, tag) && tag != SM_TAG_OTHER)
        return close_within(tree, tree->depth, 0);

    if (sm_tree_namespace(tree) != SM_NS_HTML) {
        unsigned depth = innermost_named(tree, token, true);
        if (tag == SM_TAG_P || tag == SM_TAG_BR)
            break_out(tree);
        else if (depth > current(tree)->nearest.html)
            return close_within(tree, depth, 0);
    }
    return tree->partial && !tree->depth ? 0 : close_html(tree, token);
}

void sm_tree_start(sm_tree *tree, bool partial)
{
    pop_to(tree, 0);
    tree->partial = partial;
    tree->unsure = false;
}

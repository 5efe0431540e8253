/* A needless SM_NESTING_UNCERTAIN costs only time. test_pruning.c checks this against gumbo. */
#include "parse/css/nesting.h"

#include <gumbo.h>

#include "parse/html/layout.h"

static unsigned traits_of(sm_tag tag)
{
    return sm_tag_names[tag].traits;
}

static GumboTag gumbo_tag_of(const sm_token *token)
{
    return gumbo_tagn_enum(token->name.ptr, (unsigned)token->name.len);
}

static bool is_option(const sm_token *token)
{
    GumboTag tag = gumbo_tag_of(token);
    return tag == GUMBO_TAG_OPTION || tag == GUMBO_TAG_OPTGROUP;
}

/* Whether gumbo has a rule for a tag that the tree takes for an ordinary one. */
static bool has_own_rule(const sm_token *token)
{
    switch (gumbo_tag_of(token)) {
    case GUMBO_TAG_ISINDEX:
    case GUMBO_TAG_MENUITEM:
    case GUMBO_TAG_OPTGROUP:
    case GUMBO_TAG_OPTION:
    case GUMBO_TAG_RB:
    case GUMBO_TAG_RP:
    case GUMBO_TAG_RT:
    case GUMBO_TAG_RTC:
        return true;
    default:
        return false;
    }
}

/* Anything but a table's parts is moved out of these. */
static bool holds_only_table_parts(sm_tag tag)
{
    return tag == SM_TAG_TABLE ||
           (traits_of(tag) & (SM_IS_TABLE_PART | SM_IS_SCOPE)) == SM_IS_TABLE_PART;
}

/* Whether the elements above `outer`, up to `inner`, leave no trace when their end tags are
 * missing. */
static bool end_cleanly(const sm_nesting *nesting, const sm_tree *tree, unsigned outer,
                        unsigned inner)
{
    for (unsigned depth = inner; depth > outer; depth--) {
        sm_tag tag = sm_tree_html_tag(tree, depth);
        bool has_optional_end = tag == SM_TAG_P || tag == SM_TAG_LI || tag == SM_TAG_DD ||
                                tag == SM_TAG_DT || (traits_of(tag) & SM_IS_TABLE_PART);
        if (!nesting->is_in_body || !(has_optional_end || tag == SM_TAG_SPAN || tag == SM_TAG_DIV))
            return false;
    }
    return true;
}

/* A link or nobr closes its like, and gumbo forgets the first of four others that are alike. */
static bool closes_formatting(const sm_tree *tree, sm_tag tag)
{
    if (!(traits_of(tag) & SM_IS_FORMATTING) || !sm_tree_is_in_html(tree, tag))
        return false;
    unsigned alike = 0;
    for (unsigned depth = tree->depth; depth; depth--)
        alike += sm_tree_html_tag(tree, depth) == tag;
    return tag == SM_TAG_A || tag == SM_TAG_NOBR || alike > 2;
}

static bool is_in_item(const sm_tree *tree)
{
    return sm_tree_is_in_html(tree, SM_TAG_LI) || sm_tree_is_in_html(tree, SM_TAG_DD) ||
           sm_tree_is_in_html(tree, SM_TAG_DT);
}

static sm_nesting_effect needed_if(bool is_well_nested)
{
    return is_well_nested ? SM_NESTING_NEEDED : SM_NESTING_UNCERTAIN;
}

static sm_nesting_effect enter_form(sm_nesting *nesting, const sm_tree *tree)
{
    bool is_alone = !nesting->is_in_form && !sm_tree_is_in_html(tree, SM_TAG_TEMPLATE);
    nesting->is_in_form = true;
    nesting->form_parent = tree->depth;
    return needed_if(is_alone);
}

static sm_nesting_effect leave_form(sm_nesting *nesting, const sm_tree *tree)
{
    bool is_innermost = nesting->is_in_form && nesting->form_parent == tree->depth;
    nesting->is_in_form = false;
    return needed_if(is_innermost);
}

/* For a start tag where the rules of "in body" apply. */
static sm_nesting_effect classify_in_body(sm_nesting *nesting, const sm_tree *tree,
                                          const sm_token *token, bool has_closed)
{
    sm_tag tag = token->element.tag;
    switch (tag) {
    case SM_TAG_OPTION:
    case SM_TAG_OTHER:
        return has_own_rule(token) ? SM_NESTING_UNCERTAIN : SM_NESTING_PLAIN;
    case SM_TAG_BR:
    case SM_TAG_HR:
    case SM_TAG_IMG:
    case SM_TAG_WBR:
        return SM_NESTING_PLAIN;
    case SM_TAG_LISTING: /* these two decide how the text of their descendants reads */
    case SM_TAG_PRE:
    case SM_TAG_MATH:
    case SM_TAG_SELECT:
    case SM_TAG_SVG:
    case SM_TAG_TEMPLATE:
        return SM_NESTING_NEEDED;
    case SM_TAG_BODY:
        nesting->is_in_body |= !tree->depth && !nesting->is_in_form;
        return SM_NESTING_NEEDED;
    case SM_TAG_FORM:
        return enter_form(nesting, tree);
    case SM_TAG_TABLE: /* leaves a paragraph open in quirks mode */
        return needed_if(!has_closed);
    case SM_TAG_DIALOG: /* these are newer than gumbo's lists of blocks */
    case SM_TAG_MAIN:
    case SM_TAG_SEARCH:
        return needed_if(!has_closed && !is_in_item(tree));
    case SM_TAG_FRAMESET:
    case SM_TAG_PLAINTEXT:
        return SM_NESTING_UNCERTAIN;
    default:
        return traits_of(tag) & (SM_IS_EMPTY | SM_IS_RAW) ? SM_NESTING_NEEDED : SM_NESTING_PLAIN;
    }
}

/* `depth` is the tree's before the tag made way. */
static sm_nesting_effect classify_start(sm_nesting *nesting, const sm_tree *tree,
                                        const sm_token *token, unsigned depth)
{
    if (depth >= SM_NESTING_MAX_DEPTH || !end_cleanly(nesting, tree, tree->depth, depth))
        return SM_NESTING_UNCERTAIN;
    if (sm_tree_namespace(tree) != SM_NS_HTML)
        return needed_if(token->element.space != SM_NS_HTML);
    if (sm_tree_is_in_html(tree, SM_TAG_SELECT))
        return needed_if(is_option(token));
    bool is_table_part = traits_of(token->element.tag) & SM_IS_TABLE_PART;
    bool wants_table_part = holds_only_table_parts(sm_tree_html_tag(tree, tree->depth));
    if (is_table_part || wants_table_part)
        return needed_if(is_table_part && wants_table_part);
    return classify_in_body(nesting, tree, token, tree->depth < depth);
}

/* An end tag that closed nothing in the tree. */
static sm_nesting_effect classify_stray_end(sm_nesting *nesting, const sm_tree *tree, sm_tag tag)
{
    if (sm_tree_namespace(tree) != SM_NS_HTML || sm_tree_is_in_html(tree, tag))
        return SM_NESTING_UNCERTAIN;
    if (tag == SM_TAG_FORM)
        return leave_form(nesting, tree);
    return needed_if((traits_of(tag) & ~(SM_IS_APART | SM_IS_SHAPE)) &&
                     !(traits_of(tag) & SM_IS_HEADING));
}

/* `closed` is the depth of the element that the tag named, and `depth` the tree's before. */
static sm_nesting_effect classify_end(sm_nesting *nesting, const sm_tree *tree,
                                      const sm_token *token, unsigned closed, unsigned depth)
{
    sm_tag tag = token->element.tag;
    if (!closed)
        return tree->depth == depth ? classify_stray_end(nesting, tree, tag) : SM_NESTING_UNCERTAIN;
    if (closed == depth)
        return SM_NESTING_PLAIN;
    /* The tag has to separate words, as the missing end tags would have. */
    bool ends_all = tree->depth < closed && sm_tag_separates_words(tag);
    return ends_all && end_cleanly(nesting, tree, closed, depth) ? SM_NESTING_PLAIN
                                                                 : SM_NESTING_UNCERTAIN;
}

static sm_nesting_effect conclude(sm_nesting *nesting, const sm_tree *tree,
                                  sm_nesting_effect effect)
{
    nesting->is_over = effect == SM_NESTING_UNCERTAIN ||
                       (nesting->is_in_form && tree->depth < nesting->form_parent);
    if (nesting->is_over)
        return SM_NESTING_UNCERTAIN;
    /* Before the body, text would end the head or rule out a frameset. */
    return nesting->is_in_body ? effect : SM_NESTING_NEEDED;
}

sm_nesting_effect sm_nesting_prepare(sm_nesting *nesting, sm_tree *tree, sm_token *token,
                                     bool *counts)
{
    unsigned depth = tree->depth;
    bool is_uncertain = nesting->is_over || closes_formatting(tree, token->element.tag);
    *counts = sm_tree_prepare(tree, token);
    return conclude(nesting, tree,
                    is_uncertain ? SM_NESTING_UNCERTAIN
                                 : classify_start(nesting, tree, token, depth));
}

sm_nesting_effect sm_nesting_close(sm_nesting *nesting, sm_tree *tree, const sm_token *token)
{
    unsigned depth = tree->depth;
    bool was_in_select = !nesting->is_over && sm_tree_is_in_html(tree, SM_TAG_SELECT);
    unsigned closed = sm_tree_close(tree, token);
    if (nesting->is_over)
        return SM_NESTING_UNCERTAIN;
    if (was_in_select)
        return conclude(nesting, tree,
                        needed_if(token->element.tag == SM_TAG_SELECT || is_option(token)));
    return conclude(nesting, tree, classify_end(nesting, tree, token, closed, depth));
}

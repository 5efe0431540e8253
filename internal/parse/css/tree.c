#include "parse/css/tree.h"

#include "parse/css/value.h"
#include "parse/css/walk.h"
#include "parse/html/layout.h"

typedef struct builder {
    sm_css_tree tree;
    uint32_t open;   /* the innermost element */
    uint32_t closed; /* its last child so far */
} builder;

static sm_str name_of(const GumboElement *element)
{
    if (element->tag != GUMBO_TAG_UNKNOWN)
        return sm_str_of(gumbo_normalized_tagname(element->tag));
    sm_str tag = {element->original_tag.data, element->original_tag.length};
    return sm_str_before(sm_str_drop(tag, 1), "/>");
}

static void find_start_tag(const sm_outline *outline, sm_css_element *element)
{
    const GumboElement *source = &element->node->v.element;
    const sm_markup_tag *start = sm_markup_find_tag(&outline->markup, source->original_tag.data);
    element->attributes = start ? start->attributes : SM_STR("");
    element->offset = start ? (size_t)(start->name.ptr - outline->page.ptr) : 0;
    element->targets_before = start ? start->targets_before : 0;
    element->region = start ? start->region : SM_REGION_CONTENT;
    if (source->tag == GUMBO_TAG_HTML)
        element->attributes = sm_buf_str(&outline->html_attributes);
    else if (source->tag == GUMBO_TAG_BODY)
        element->attributes = sm_buf_str(&outline->body_attributes);
}

static void enter(builder *self, const GumboNode *node)
{
    static const sm_namespace spaces[] = {[GUMBO_NAMESPACE_HTML] = SM_NS_HTML,
                                          [GUMBO_NAMESPACE_SVG] = SM_NS_SVG,
                                          [GUMBO_NAMESPACE_MATHML] = SM_NS_MATHML};
    sm_css_tree *tree = &self->tree;
    const sm_name_index *tags = &tree->outline->parser.tokenizer.tags;
    const GumboElement *source = &node->v.element;
    sm_str name = name_of(source);
    sm_css_element *element = &tree->elements[tree->count];
    sm_css_element *parent = &tree->elements[self->open];

    parent->is_empty = false;
    *element = (sm_css_element){
        .node = node,
        .name = name,
        .parent = self->open,
        .previous = self->closed,
        .tag = name.len ? sm_name_find(tags, name, name.ptr + name.len) : SM_TAG_OTHER,
        .space = spaces[source->tag_namespace],
        .is_empty = true,
        .is_hidden = parent->is_hidden || sm_tag_hides_text(parent->tag),
    };
    element->is_preformatted = parent->is_preformatted || sm_tag_is_preformatted(element->tag);
    find_start_tag(tree->outline, element);
    tree->attribute_bytes += element->attributes.len;
    self->open = tree->count++;
    self->closed = 0;
}

static void leave(builder *self)
{
    self->closed = self->open;
    self->open = self->tree.elements[self->open].parent;
}

static size_t count_elements(const GumboNode *root)
{
    size_t count = 0;
    for (sm_css_walk at = sm_css_walk_from(root); sm_css_advance(&at);)
        count += at.is_leaving;
    return count;
}

static void keep(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

const GumboOutput *sm_css_run_gumbo(const sm_outline *outline, sm_css_memory memory)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = memory.allocate;
    options.deallocator = keep;
    options.userdata = memory.context;
    options.max_errors = 0; /* each would copy the stack of open elements */
    sm_str markup = sm_buf_str(&outline->markup.text);
    return gumbo_parse_with_options(&options, markup.ptr, markup.len);
}

sm_css_tree sm_css_tree_of(const GumboOutput *output, sm_outline *outline, sm_css_memory memory)
{
    GumboQuirksModeEnum mode = output->document->v.document.doc_type_quirks_mode;
    builder self = {
        .tree = {.count = 1,
                 .has_quirks = mode == GUMBO_DOCTYPE_QUIRKS && !outline->parser.is_xhtml,
                 .outline = outline,
                 .memory = memory}};
    self.tree.elements =
        sm_css_allocate(&self.tree, 1 + count_elements(output->root), sizeof(sm_css_element));
    sm_css_walk at = sm_css_walk_from(output->root);
    do {
        if (at.is_leaving)
            leave(&self);
        else if (sm_css_is_element(at.node))
            enter(&self, at.node);
        else if (at.node->type != GUMBO_NODE_COMMENT)
            self.tree.elements[self.open].is_empty = false;
    } while (sm_css_advance(&at));
    return self.tree;
}

sm_str sm_css_meaning(const sm_css_tree *tree, sm_str raw, sm_text_kind kind)
{
    sm_str text = sm_outline_unescape(tree->outline, raw, kind);
    if (text.ptr != raw.ptr)
        text.ptr = memcpy(sm_css_allocate(tree, text.len, 1), text.ptr, text.len);
    return text;
}

sm_str sm_css_attribute(const sm_css_tree *tree, const sm_css_element *element, sm_str name)
{
    sm_str raw = sm_css_raw_value(element->attributes, name);
    return raw.len ? sm_css_meaning(tree, raw, SM_TEXT_ATTRIBUTE) : raw;
}

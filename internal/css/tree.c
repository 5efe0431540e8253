/* The page's text is gathered once, so that an element's is a slice however deeply it nests. */
#include "css/tree.h"

#include "html/layout.h"

/* A walk in document order that needs no stack, and meets each element on entering and leaving. */
typedef struct walk {
    const GumboNode *node;
    bool is_leaving;
} walk;

typedef struct builder {
    sm_css_tree tree;
    const sm_name_index *tags;
    uint32_t open;   /* the innermost element */
    uint32_t closed; /* its last child so far */
    unsigned hidden; /* how many open elements hide their text */
    char *text_end;  /* follows a space or a character */
} builder;

static bool is_element(const GumboNode *node)
{
    return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
}

static bool is_text(const GumboNode *node)
{
    return !is_element(node) && node->type != GUMBO_NODE_COMMENT;
}

/* False once the root has been left. A template's content is no part of the document. */
static inline bool advance(walk *at)
{
    const GumboNode *node = at->node;
    if (is_element(node) && !at->is_leaving) {
        if (node->type == GUMBO_NODE_ELEMENT && node->v.element.children.length)
            at->node = node->v.element.children.data[0];
        else
            at->is_leaving = true;
        return true;
    }
    if (node->parent->type == GUMBO_NODE_DOCUMENT)
        return false;
    const GumboVector *siblings = &node->parent->v.element.children;
    size_t next = node->index_within_parent + 1;
    at->is_leaving = next >= siblings->length;
    at->node = at->is_leaving ? node->parent : siblings->data[next];
    return true;
}

static bool ends_name(char c)
{
    return sm_is_space(c) || c == '/' || c == '>';
}

static sm_str name_of(const GumboElement *element)
{
    if (element->tag != GUMBO_TAG_UNKNOWN)
        return sm_str_of(gumbo_normalized_tagname(element->tag));
    sm_str tag = {element->original_tag.data, element->original_tag.length};
    while (sm_str_starts_with(tag, SM_STR("</>")))
        tag = sm_str_drop(tag, strlen("</>"));
    tag = sm_str_drop(tag, 1);
    size_t length = 0;
    while (length < tag.len && !ends_name(tag.ptr[length]))
        length++;
    return sm_str_take(tag, length);
}

/*
 * gumbo runs a repeated attribute that has no value into the name of the next, so that
 * <a x x href=/> has "xhref". The name as written then has both words.
 */
static void mend_attribute_names(const GumboElement *element)
{
    for (unsigned i = 1; i < element->attributes.length; i++) {
        GumboAttribute *attribute = element->attributes.data[i];
        GumboStringPiece written = attribute->original_name;
        size_t length = 0;
        while (length < written.length && !ends_name(written.data[written.length - length - 1]))
            length++;
        if (length && length < written.length && length < strlen(attribute->name))
            attribute->name += strlen(attribute->name) - length;
    }
}

static void add_text(builder *self, const char *text)
{
    char *out = self->text_end;
    for (bool after_space = out[-1] == ' '; *text; text++) {
        bool is_space = sm_is_space(*text);
        *out = is_space ? ' ' : *text;
        out += !(is_space && after_space);
        after_space = is_space;
    }
    self->text_end = out;
}

static void enter(builder *self, const GumboElement *source)
{
    sm_str name = name_of(source);
    sm_tag tag = name.len ? sm_name_find(self->tags, name, name.ptr + name.len) : SM_TAG_OTHER;
    mend_attribute_names(source);
    if (sm_tag_parts_words(tag, name))
        add_text(self, " ");
    self->hidden += sm_tag_hides_text(tag);

    sm_css_tree *tree = &self->tree;
    tree->elements[self->open].is_empty = false;
    tree->elements[tree->count] = (sm_css_element){.source = source,
                                                   .name = name,
                                                   .text = {self->text_end, 0},
                                                   .parent = self->open,
                                                   .previous = self->closed,
                                                   .tag = tag,
                                                   .is_empty = true};
    self->open = tree->count++;
    self->closed = 0;
}

static sm_str code_of(const GumboElement *element)
{
    const GumboNode *child = element->children.length ? element->children.data[0] : NULL;
    return child && is_text(child) ? sm_str_of(child->v.text.text) : SM_STR("");
}

static void leave(builder *self)
{
    sm_css_element *element = &self->tree.elements[self->open];
    bool hides = sm_tag_hides_text(element->tag);
    element->text = sm_str_trim(hides ? code_of(element->source)
                                      : sm_str_between(element->text.ptr, self->text_end));
    self->hidden -= hides;
    if (sm_tag_parts_words(element->tag, element->name))
        add_text(self, " ");
    self->closed = self->open;
    self->open = element->parent;
}

static void make_room(builder *self, const GumboNode *root)
{
    size_t elements = 1;
    size_t text_bytes = 2;
    walk at = {root, false};
    do {
        elements += at.is_leaving;
        text_bytes += is_text(at.node) ? strlen(at.node->v.text.text) : 1;
    } while (advance(&at));
    self->tree.elements = sm_css_allocate(&self->tree, elements, sizeof(sm_css_element));
    self->text_end = sm_css_allocate(&self->tree, text_bytes, 1);
    *self->text_end++ = ' ';
}

static void keep(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

sm_css_tree sm_css_tree_parse(sm_str html, const sm_name_index *tags, sm_css_memory memory)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = memory.allocate;
    options.deallocator = keep;
    options.userdata = memory.context;
    options.max_errors = 0; /* each would copy the stack of open elements */
    const GumboOutput *output = gumbo_parse_with_options(&options, html.ptr, html.len);

    bool has_quirks = output->document->v.document.doc_type_quirks_mode == GUMBO_DOCTYPE_QUIRKS;
    builder self = {.tree = {.count = 1, .has_quirks = has_quirks, .memory = memory}, .tags = tags};
    make_room(&self, output->root);
    walk at = {output->root, false};
    do {
        if (at.is_leaving) {
            leave(&self);
        } else if (is_element(at.node)) {
            enter(&self, &at.node->v.element);
        } else if (is_text(at.node)) {
            self.tree.elements[self.open].is_empty = false;
            add_text(&self, self.hidden ? "" : at.node->v.text.text);
        }
    } while (advance(&at));
    return self.tree;
}

static sm_str find(const sm_css_element *element, GumboAttributeNamespaceEnum space, sm_str name)
{
    const GumboVector *attributes = &element->source->attributes;
    for (unsigned i = 0; i < attributes->length; i++) {
        const GumboAttribute *attribute = attributes->data[i];
        if (attribute->attr_namespace == space &&
            sm_str_equal_nocase(sm_str_of(attribute->name), name))
            return sm_str_of(attribute->value);
    }
    return SM_ABSENT;
}

sm_str sm_css_attribute(const sm_css_element *element, sm_str name)
{
    return find(element, GUMBO_ATTR_NAMESPACE_NONE, name);
}

sm_str sm_css_qualified_attribute(const sm_css_element *element, sm_str name)
{
    static const sm_str prefixes[] = {
        [GUMBO_ATTR_NAMESPACE_NONE] = SM_STR_INIT(""),
        [GUMBO_ATTR_NAMESPACE_XLINK] = SM_STR_INIT("xlink:"),
        [GUMBO_ATTR_NAMESPACE_XML] = SM_STR_INIT("xml:"),
        [GUMBO_ATTR_NAMESPACE_XMLNS] = SM_STR_INIT("xmlns:"),
    };
    sm_str value = SM_ABSENT;
    for (size_t space = 0; space < SM_COUNT(prefixes) && !value.ptr; space++) {
        if (sm_str_starts_with_nocase(name, prefixes[space]))
            value = find(element, space, sm_str_drop(name, prefixes[space].len));
    }
    return value;
}

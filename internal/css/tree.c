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
    uint32_t open;   /* the innermost element */
    uint32_t closed; /* its last child so far */
    unsigned hidden; /* how many open elements hide their text */
    char *text_end;  /* follows a space or a character */
    char *text_limit;
} builder;

static bool is_element(const GumboNode *node)
{
    return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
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

static sm_str name_of(const GumboElement *element)
{
    if (element->tag != GUMBO_TAG_UNKNOWN)
        return sm_str_of(gumbo_normalized_tagname(element->tag));
    sm_str tag = {element->original_tag.data, element->original_tag.length};
    sm_str rest = sm_str_drop(tag, 1);
    sm_str name = sm_str_cut(&rest, '>');
    return sm_str_cut(&name, '/');
}

/* Valid until the next call. */
static sm_str unescape(sm_outline *outline, sm_str raw, sm_text_kind kind)
{
    bool has_controls =
        outline->has_controls && (memchr(raw.ptr, '\r', raw.len) || memchr(raw.ptr, '\0', raw.len));
    if (!has_controls && !memchr(raw.ptr, '&', raw.len))
        return raw;
    outline->unescaped.len = 0;
    sm_html_unescape(raw, kind, &outline->unescaped);
    return sm_buf_str(&outline->unescaped);
}

/* The same, but it lasts as long as the tree. */
static sm_str meaning_of(const sm_css_tree *tree, sm_str raw, sm_text_kind kind)
{
    sm_str text = unescape(tree->outline, raw, kind);
    if (text.ptr != raw.ptr)
        text.ptr = memcpy(sm_css_allocate(tree, text.len, 1), text.ptr, text.len);
    return text;
}

static void add_text(builder *self, sm_str text)
{
    char *out = self->text_end;
    text = sm_str_take(text, (size_t)(self->text_limit - out));
    bool after_space = out[-1] == ' ';
    for (size_t i = 0; i < text.len; i++) {
        bool is_space = sm_is_space(text.ptr[i]);
        *out = is_space ? ' ' : text.ptr[i];
        out += !(is_space && after_space);
        after_space = is_space;
    }
    self->text_end = out;
}

static void on_text(builder *self, sm_str marks)
{
    sm_css_element *element = &self->tree.elements[self->open];
    element->is_empty = false;
    while (marks.len) {
        sm_outline_run run = sm_outline_next_run(self->tree.outline, &marks);
        if (!self->hidden)
            add_text(self, unescape(self->tree.outline, run.raw, run.kind));
        else if (sm_tag_hides_text(element->tag) && !sm_is_space(run.raw.ptr[0]))
            element->text = meaning_of(&self->tree, run.raw, run.kind);
    }
}

static sm_str attributes_of(const sm_outline *outline, const GumboElement *source)
{
    if (source->tag == GUMBO_TAG_HTML)
        return sm_buf_str(&outline->html_attributes);
    if (source->tag == GUMBO_TAG_BODY)
        return sm_buf_str(&outline->body_attributes);
    return sm_outline_attributes(outline, source->original_tag.data);
}

static void enter(builder *self, const GumboElement *source)
{
    static const sm_namespace spaces[] = {[GUMBO_NAMESPACE_HTML] = SM_NS_HTML,
                                          [GUMBO_NAMESPACE_SVG] = SM_NS_SVG,
                                          [GUMBO_NAMESPACE_MATHML] = SM_NS_MATHML};
    sm_css_tree *tree = &self->tree;
    const sm_name_index *tags = &tree->outline->tokenizer.tags;
    sm_str name = name_of(source);
    sm_tag tag = name.len ? sm_name_find(tags, name, name.ptr + name.len) : SM_TAG_OTHER;
    if (sm_tag_parts_words(tag, name))
        add_text(self, SM_STR(" "));
    self->hidden += sm_tag_hides_text(tag);

    tree->elements[self->open].is_empty = false;
    tree->elements[tree->count] = (sm_css_element){
        .name = name,
        .attributes = attributes_of(tree->outline, source),
        .text = {self->text_end, 0},
        .parent = self->open,
        .previous = self->closed,
        .tag = tag,
        .space = spaces[source->tag_namespace],
        .is_empty = true,
    };
    tree->attribute_bytes += tree->elements[tree->count].attributes.len;
    self->open = tree->count++;
    self->closed = 0;
}

static void leave(builder *self)
{
    sm_css_element *element = &self->tree.elements[self->open];
    if (sm_tag_hides_text(element->tag))
        self->hidden--;
    else
        element->text = sm_str_between(element->text.ptr, self->text_end);
    element->text = sm_str_trim(element->text);
    if (sm_tag_parts_words(element->tag, element->name))
        add_text(self, SM_STR(" "));
    self->closed = self->open;
    self->open = element->parent;
}

static void make_room(builder *self, const GumboNode *root)
{
    sm_css_tree *tree = &self->tree;
    size_t count = 1;
    for (walk at = {root, false}; advance(&at);)
        count += at.is_leaving;
    tree->elements = sm_css_allocate(tree, count, sizeof *tree->elements);

    /* A NUL becomes three bytes, and each tag may add a space. */
    size_t size = 3 * tree->outline->page.len + 2 * count;
    self->text_end = tree->memory.allocate(tree->memory.context, size);
    self->text_limit = self->text_end + size;
    *self->text_end++ = ' ';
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
    sm_str markup = sm_buf_str(&outline->markup);
    return gumbo_parse_with_options(&options, markup.ptr, markup.len);
}

sm_css_tree sm_css_tree_of(const GumboOutput *output, sm_outline *outline, sm_css_memory memory)
{
    GumboQuirksModeEnum mode = output->document->v.document.doc_type_quirks_mode;
    builder self = {.tree = {.count = 1,
                             .has_quirks = mode == GUMBO_DOCTYPE_QUIRKS && !outline->is_xhtml,
                             .outline = outline,
                             .memory = memory}};
    make_room(&self, output->root);
    walk at = {output->root, false};
    do {
        if (at.is_leaving)
            leave(&self);
        else if (is_element(at.node))
            enter(&self, &at.node->v.element);
        else
            on_text(&self, sm_str_of(at.node->v.text.text));
    } while (advance(&at));
    return self.tree;
}

sm_str sm_css_attribute(const sm_css_tree *tree, const sm_css_element *element, sm_str name)
{
    sm_str rest = element->attributes;
    for (sm_str each, value; rest.len && sm_tokenizer_attribute(&rest, &each, &value);) {
        if (sm_str_equal_nocase(each, name))
            return value.len ? meaning_of(tree, value, SM_TEXT_ATTRIBUTE) : SM_STR("");
    }
    return SM_ABSENT;
}

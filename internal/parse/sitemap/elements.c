#include "parse/sitemap/elements.h"

#include "base/error.h"

typedef struct sm_dialect {
    sm_str root;
    sm_str entry;
    sm_str location;
    sm_str fallback; /* absent: the entry's own text */
    bool lists_sitemaps;
    bool location_is_href;
} dialect;

static const dialect dialects[] = {
    {.root = SM_STR_INIT("urlset"), .entry = SM_STR_INIT("url"), .location = SM_STR_INIT("loc")},
    {.root = SM_STR_INIT("sitemapindex"),
     .entry = SM_STR_INIT("url"),
     .location = SM_STR_INIT("loc"),
     .lists_sitemaps = true},
    {.root = SM_STR_INIT("rss"),
     .entry = SM_STR_INIT("item"),
     .location = SM_STR_INIT("link"),
     .fallback = SM_STR_INIT("guid")},
    {.root = SM_STR_INIT("rdf"), .entry = SM_STR_INIT("item"), .location = SM_STR_INIT("link")},
    {.root = SM_STR_INIT("feed"),
     .entry = SM_STR_INIT("entry"),
     .location = SM_STR_INIT("link"),
     .location_is_href = true},
};

void sm_elements_deinit(sm_elements *elements)
{
    sm_buf_deinit(&elements->root_prefix);
    sm_buf_deinit(&elements->location.text);
    sm_buf_deinit(&elements->fallback.text);
    sm_buf_deinit(&elements->lastmod.text);
}

sm_status sm_sitemap_fail_as_html(sm_error *error)
{
    return sm_fail(error, SM_ERR_FORMAT, "not a sitemap: it is an HTML page");
}

static sm_status start_root(sm_elements *elements, sm_str name, sm_error *error)
{
    const char *colon = memchr(name.ptr, ':', name.len);
    sm_str prefix = sm_str_between(name.ptr, colon ? colon + 1 : name.ptr);
    sm_str local = sm_str_drop(name, prefix.len);
    for (size_t i = 0; i < SM_COUNT(dialects); i++) {
        if (sm_str_equal_nocase(local, dialects[i].root)) {
            elements->dialect = &dialects[i];
            sm_buf_add(&elements->root_prefix, prefix);
            return elements->root_prefix.failed ? sm_fail_memory(error) : SM_OK;
        }
    }
    if (sm_str_equal_nocase(local, SM_STR("html")))
        return sm_sitemap_fail_as_html(error);
    return sm_fail(error, SM_ERR_FORMAT, "not a sitemap: its root element is <%.*s>",
                   SM_STR_ARG(name));
}

static void collect(sm_elements *elements, sm_location *into)
{
    sm_location_reset(into);
    elements->collecting = into;
    elements->collecting_depth = elements->depth;
}

/* <sitemap> is an entry under any root, since some sites mix it into a <urlset>. */
static void start_entry(sm_elements *elements, sm_str name)
{
    bool is_sitemap = sm_str_equal_nocase(name, SM_STR("sitemap"));
    if (!is_sitemap && !sm_str_equal_nocase(name, elements->dialect->entry))
        return;
    elements->entry_depth = elements->depth;
    elements->entry_is_sitemap = is_sitemap || elements->dialect->lists_sitemaps;
    elements->entry_has_location = false;
    sm_location_reset(&elements->fallback);
    sm_location_reset(&elements->lastmod);
    if (!elements->dialect->fallback.ptr)
        collect(elements, &elements->fallback);
}

static sm_status deliver(sm_elements *elements, const sm_location *location, sm_error *error)
{
    elements->entry_has_location |= location->text.len > 0;
    return sm_entries_deliver(elements->entries, location, elements->entry_is_sitemap, error);
}

static sm_str attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0)
            return sm_str_of(attributes[1]);
    }
    return SM_ABSENT;
}

/* An Atom entry's page is its first link of the default relation (RFC 4287, 4.2.7.2). */
static sm_status read_atom_link(sm_elements *elements, const char **attributes, sm_error *error)
{
    sm_str relation = attribute(attributes, "rel");
    if (elements->entry_has_location ||
        (relation.len && !sm_str_equal_nocase(relation, SM_STR("alternate"))))
        return SM_OK;
    sm_location_reset(&elements->location);
    sm_location_add(&elements->location, attribute(attributes, "href"));
    return deliver(elements, &elements->location, error);
}

static sm_status start_field(sm_elements *elements, sm_str name, const char **attributes,
                             sm_error *error)
{
    const dialect *known = elements->dialect;
    if (sm_str_equal_nocase(name, known->location)) {
        if (known->location_is_href)
            return read_atom_link(elements, attributes, error);
        collect(elements, &elements->location);
    } else if (known->fallback.ptr && sm_str_equal_nocase(name, known->fallback)) {
        collect(elements, &elements->fallback);
    } else if (elements->entries->date_sink && sm_str_equal_nocase(name, SM_STR("lastmod"))) {
        collect(elements, &elements->lastmod);
    }
    return SM_OK;
}

sm_status sm_elements_start(sm_elements *elements, sm_str name, const char **attributes,
                            sm_error *error)
{
    if (elements->depth++ == 0)
        return start_root(elements, name, error);

    sm_str prefix = sm_buf_str(&elements->root_prefix);
    sm_str_skip(&name, prefix);
    if (elements->entry_depth == 0)
        start_entry(elements, name);
    else if (elements->depth == elements->entry_depth + 1)
        return start_field(elements, name, attributes, error);
    return SM_OK;
}

void sm_elements_text(sm_elements *elements, sm_str text)
{
    if (elements->collecting && elements->depth == elements->collecting_depth)
        sm_location_add(elements->collecting, text);
}

sm_status sm_elements_end(sm_elements *elements, sm_error *error)
{
    size_t depth = elements->depth--;
    if (elements->collecting && depth == elements->collecting_depth) {
        bool was_location = elements->collecting == &elements->location;
        elements->collecting = NULL;
        if (was_location)
            return deliver(elements, &elements->location, error);
    }
    if (depth != elements->entry_depth)
        return SM_OK;

    elements->entry_depth = 0;
    if (elements->fallback.text.failed || elements->lastmod.text.failed)
        return sm_fail_memory(error);
    sm_status status = SM_OK;
    if (!elements->entry_has_location && sm_location_is_http(&elements->fallback))
        status = deliver(elements, &elements->fallback, error);
    const sm_entries *entries = elements->entries;
    if (status == SM_OK && entries->date_sink)
        entries->date_sink(entries->context, sm_location_str(&elements->lastmod));
    return status;
}

#include "crawl/traps/families.h"

#include "scope/words.h"

#define ANY  "*"  /* one segment or name */
#define MORE "**" /* any number of them */

enum {
    MAX_FAMILIES = 8192,
    MAX_CHILDREN = 96, /* and then the general ones */
    MAX_CHILDREN_FOR_LONG_QUERIES = 16,
    MAX_SEGMENTS = 5,
    MAX_NAMES = 8,
    MAX_NAME_BYTES = 32,
    MAX_EXAMPLE_BYTES = 512,
};

void sm_families_deinit(sm_families *families)
{
    HASH_CLEAR(hh, families->table);
    sm_arena_deinit(&families->arena);
    sm_buf_deinit(&families->pattern);
}

/* Whether `text` is likelier a fixed name than a value. */
static bool is_name(sm_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '%')
            i += 2;
        else if (sm_is_digit(text.ptr[i]))
            return false;
    }
    return text.len <= MAX_NAME_BYTES;
}

static void add_path(sm_buf *out, const sm_url *url, bool is_general)
{
    sm_str rest = sm_segments_of(url);
    if (!rest.ptr) {
        sm_buf_add_char(out, '/');
        return;
    }
    sm_str first = sm_str_cut(&rest, '/');
    /* A segment on its own is the name of one page, unless it is a script that takes a query. */
    bool is_script = sm_url_query(url).len && !sm_str_ends_with(sm_url_path(url), SM_STR("/"));
    sm_buf_add_char(out, '/');
    sm_buf_add(out, !is_general && (rest.ptr || is_script) && is_name(first) ? first : SM_STR(ANY));
    for (size_t count = 1; rest.ptr && count <= MAX_SEGMENTS; count++) {
        sm_str_cut(&rest, '/');
        sm_buf_add(out, count < MAX_SEGMENTS ? SM_STR("/" ANY) : SM_STR("/" MORE));
    }
}

static void add_query(sm_buf *out, const sm_url *url, bool is_general)
{
    sm_str names[MAX_NAMES];
    size_t count = 0;
    for (sm_str rest = sm_parameters_of(url); rest.ptr && !is_general;) {
        for (sm_str group = sm_str_cut(&rest, '&'); group.len && !is_general;) {
            sm_str value = sm_str_cut(&group, ';');
            sm_str name = sm_str_cut(&value, '=');
            is_general = count == MAX_NAMES;
            if (!is_general)
                names[count++] = value.ptr && is_name(name) ? name : SM_STR(ANY);
        }
    }
    if (is_general || count == 0) {
        sm_buf_add(out, SM_STR("?" MORE));
        return;
    }
    sm_strs_sort(names, count);
    for (size_t i = 0; i < count; i++) {
        if (i && sm_str_equal(names[i], names[i - 1]))
            continue;
        sm_buf_add_char(out, i ? '&' : '?');
        sm_buf_add(out, names[i]);
    }
}

static sm_family_node *look_up(const sm_families *families)
{
    sm_family_node *found = NULL;
    if (!families->pattern.failed)
        HASH_FIND(hh, families->table, families->pattern.data, families->pattern.len, found);
    return found;
}

/* The family whose pattern has been built. NULL if it is new and cannot be made. */
static sm_family_node *find_or_make(sm_families *families, sm_family_node *parent, bool may_make)
{
    sm_family_node *family = look_up(families);
    if (family || !may_make || families->pattern.failed ||
        HASH_COUNT(families->table) == MAX_FAMILIES)
        return family;
    sm_str pattern = sm_arena_copy(&families->arena, sm_buf_str(&families->pattern));
    family = pattern.ptr ? sm_arena_alloc(&families->arena, 1, sizeof *family) : NULL;
    if (!family)
        return NULL;
    *family = (sm_family_node){.pattern = pattern, .key = sm_hash(pattern), .parent = parent};
    HASH_ADD_KEYPTR(hh, families->table, pattern.ptr, pattern.len, family);
    parent->child_count++;
    return family->hh.tbl ? family : NULL;
}

/* Extends the pattern by one level, in its general form if `parent` has children enough. */
static sm_family_node *descend(sm_families *families, sm_family_node *parent, const sm_url *url,
                               size_t max_children,
                               void (*add)(sm_buf *out, const sm_url *url, bool is_general))
{
    size_t parent_len = families->pattern.len;
    add(&families->pattern, url, false);
    sm_family_node *child = find_or_make(families, parent, parent->child_count < max_children);
    if (child)
        return child;
    families->pattern.len = parent_len;
    add(&families->pattern, url, true);
    child = find_or_make(families, parent, true);
    return child ? child : parent;
}

sm_family_node *sm_families_find(sm_families *families, const sm_url *url)
{
    sm_buf_reset(&families->pattern);
    sm_buf_add(&families->pattern, sm_url_origin(url));
    sm_family_node *family = find_or_make(families, &families->root, true);
    if (!family)
        return &families->root;
    family = descend(families, family, url, MAX_CHILDREN, add_path);
    size_t terms = sm_url_count_terms(url);
    if (terms)
        family = descend(families, family, url,
                         terms > 2 ? MAX_CHILDREN_FOR_LONG_QUERIES : MAX_CHILDREN, add_query);
    if (!family->example.ptr && url->text.len <= MAX_EXAMPLE_BYTES)
        family->example = sm_arena_copy(&families->arena, url->text);
    return family;
}

sm_family_node *sm_family_origin(sm_family_node *family)
{
    while (family->parent && family->parent->parent)
        family = family->parent;
    return family;
}

size_t sm_url_count_terms(const sm_url *url)
{
    sm_str query = sm_url_query(url);
    size_t count = query.len > 0;
    for (; query.ptr && query.len; query = sm_str_drop(query, 1)) {
        char c = query.ptr[0];
        count += c == '&' || c == ';' || c == ',' ||
                 (c == '%' && sm_str_starts_with_nocase(query, SM_STR("%2C")));
    }
    return count;
}

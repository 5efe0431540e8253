/* From a URL to its rule and target. A final slash never decides a match. */
#include "parse/redirects/redirects.h"
#include "parse/redirects/syntax.h"
#include "sitemapper/config.h"

enum {
    MAX_CAPTURES = 32 /* a rule with more matches nothing */
};

typedef struct captures {
    sm_str names[MAX_CAPTURES];
    sm_str values[MAX_CAPTURES];
    size_t count;
} captures;

static bool capture(captures *found, sm_str name, sm_str value)
{
    if (found->count == MAX_CAPTURES)
        return false;
    found->names[found->count] = name;
    found->values[found->count++] = value;
    return true;
}

/* The name of the placeholder that `text` begins with, else empty. */
static sm_str placeholder_name(sm_str text)
{
    if (!text.ptr || text.len < 2 || text.ptr[0] != ':' || sm_is_digit(text.ptr[1]))
        return SM_ABSENT;
    return (sm_str){text.ptr + 1, sm_str_span(sm_str_drop(text, 1), "_")};
}

static bool cut_suffix(sm_str *text, sm_str suffix)
{
    if (text->len < suffix.len ||
        sm_compare_paths(sm_str_drop(*text, text->len - suffix.len), suffix) != 0)
        return false;
    text->len -= suffix.len;
    return true;
}

/* `pattern` is a literal, or a placeholder and then a literal. */
static bool match_part(sm_str pattern, sm_str text, captures *found)
{
    sm_str name = placeholder_name(pattern);
    if (!name.len)
        return sm_compare_paths(pattern, text) == 0;
    return cut_suffix(&text, sm_str_drop(pattern, name.len + 1)) && text.len &&
           capture(found, name, text);
}

/* The splat takes all that lies between the literals around it, slashes included. */
static bool match_splat(sm_str pattern, sm_str path, captures *found)
{
    sm_str prefix = sm_str_cut(&pattern, '*');
    if (sm_compare_paths(sm_str_take(path, prefix.len), prefix) != 0)
        return false;
    path = sm_str_drop(path, prefix.len);
    if (pattern.len)
        path = sm_without_final_slash(path);
    return cut_suffix(&path, pattern) && capture(found, SM_STR("splat"), path);
}

static bool match_path(sm_str pattern, sm_str path, captures *found)
{
    while (pattern.ptr) {
        sm_str whole = pattern;
        sm_str segment = sm_str_cut(&pattern, '/');
        if (sm_str_contains(segment, SM_STR("*")))
            return match_splat(whole, path, found);
        if (!path.ptr || !match_part(segment, sm_str_cut(&path, '/'), found))
            return false;
    }
    return !path.len;
}

static bool match_parameter(sm_str pattern, sm_str query, captures *found)
{
    sm_str name = sm_str_cut(&pattern, '=');
    while (query.ptr) {
        sm_str value = sm_str_cut(&query, '&');
        if (sm_str_equal(sm_str_cut(&value, '='), name) && match_part(pattern, value, found))
            return true;
    }
    return false;
}

static bool match(const sm_redirect_rule *rule, const sm_url *url, captures *found)
{
    found->count = 0;
    bool matches = !rule->is_pattern || match_path(rule->path, sm_url_path(url), found);
    for (sm_str rest = rule->query, pair; matches && (pair = sm_redirect_field(&rest)).len;)
        matches = match_parameter(pair, sm_str_drop(sm_url_query(url), 1), found);
    return matches;
}

/* By binary search, since a migration leaves a rule for every page. */
static const sm_redirect_rule *find_literal(const sm_redirect_rules *rules, const sm_url *url,
                                            captures *found)
{
    sm_str path = sm_without_final_slash(sm_url_path(url));
    size_t low = rules->pattern_count;
    for (size_t high = rules->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sm_compare_paths(rules->items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < rules->count && sm_compare_paths(rules->items[low].path, path) == 0; low++) {
        if (match(&rules->items[low], url, found))
            return &rules->items[low];
    }
    return NULL;
}

static void add_filled(sm_str text, const captures *found, sm_buf *out)
{
    /* A longer result is no valid URL anyway. */
    for (size_t limit = out->len + SM_MAX_URL_BYTES; text.ptr && text.len && out->len <= limit;) {
        sm_str name = placeholder_name(text);
        size_t i = 0;
        while (i < found->count && !sm_str_equal(found->names[i], name))
            i++;
        sm_buf_add(out, i < found->count ? found->values[i] : sm_str_take(text, 1));
        text = sm_str_drop(text, i < found->count ? name.len + 1 : 1);
    }
}

const sm_redirect_rule *sm_redirect_rules_apply(const sm_redirect_rules *rules, const sm_url *url,
                                                sm_buf *to)
{
    captures found;
    const sm_redirect_rule *rule = find_literal(rules, url, &found);
    for (size_t i = 0; i < rules->pattern_count && (!rule || rules->items[i].line < rule->line);
         i++) {
        if (match(&rules->items[i], url, &found))
            rule = &rules->items[i];
    }
    if (!rule || !match(rule, url, &found))
        return NULL;

    sm_str fragment = rule->to;
    sm_str target = sm_str_cut(&fragment, '#');
    add_filled(target, &found, to);
    /* The query is passed on, unless the rule has a say in it. */
    if (!rule->query.len && !sm_str_contains(target, SM_STR("?")))
        sm_buf_add(to, sm_url_query(url));
    if (fragment.ptr)
        sm_buf_add_char(to, '#');
    add_filled(fragment, &found, to);
    return rule;
}

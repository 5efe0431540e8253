/* From lines to rules. */
#include <stdlib.h>

#include "parse/redirects/redirects.h"
#include "parse/redirects/syntax.h"

typedef enum line_kind {
    RULE,
    NOT_FOR_US,
    MALFORMED,
} line_kind;

static bool is_location(sm_str field)
{
    return sm_str_starts_with(field, SM_STR("/")) ||
           sm_str_starts_with_nocase(field, SM_STR("http://")) ||
           sm_str_starts_with_nocase(field, SM_STR("https://"));
}

static bool is_pair(sm_str field)
{
    return !is_location(field) && sm_str_contains(field, SM_STR("="));
}

static bool read_status(sm_str field, sm_redirect_rule *rule)
{
    uint64_t status = 0;
    rule->is_forced = sm_str_ends_with(field, SM_STR("!"));
    bool is_number = sm_str_to_u64(sm_str_take(field, field.len - rule->is_forced), &status);
    rule->status = (uint16_t)status;
    return is_number && status >= 200 && status < 600;
}

static line_kind read_from(sm_str field, const sm_url *site, sm_arena *arena,
                           sm_redirect_rule *rule)
{
    sm_resolved from;
    if (!is_location(field) || sm_url_resolve(field, site, NULL, arena, &from) != SM_URL_HTTP ||
        sm_url_query(&from.url).len)
        return MALFORMED;
    rule->path = sm_without_final_slash(sm_url_path(&from.url));
    rule->is_pattern =
        sm_str_contains(rule->path, SM_STR("*")) || sm_str_contains(rule->path, SM_STR("/:"));
    return sm_str_equal(sm_url_origin(&from.url), sm_url_origin(site)) ? RULE : NOT_FOR_US;
}

static line_kind read_rule(sm_str line, const sm_url *site, sm_arena *arena, sm_redirect_rule *rule)
{
    sm_str from = sm_redirect_field(&line);
    if (!from.len)
        return NOT_FOR_US;
    const char *query = line.ptr;
    while (is_pair(rule->to = sm_redirect_field(&line)))
        rule->query = sm_str_between(query, line.ptr);
    if (!is_location(rule->to))
        return MALFORMED;

    sm_str field = sm_redirect_field(&line);
    if (field.len && !is_pair(field)) {
        if (!read_status(field, rule))
            return MALFORMED;
        field = sm_redirect_field(&line);
    }
    /* Every condition but a proxy's signature picks visitors, as by country, language or role. */
    for (; field.len; field = sm_redirect_field(&line)) {
        if (!sm_str_starts_with_nocase(field, SM_STR("sign")))
            return is_pair(field) ? NOT_FOR_US : MALFORMED;
    }
    return read_from(from, site, arena, rule);
}

static int compare_rules(const void *a, const void *b)
{
    const sm_redirect_rule *first = a;
    const sm_redirect_rule *second = b;
    if (first->is_pattern != second->is_pattern)
        return first->is_pattern ? -1 : 1;
    int order = first->is_pattern ? 0 : sm_compare_paths(first->path, second->path);
    return order ? order : (first->line > second->line) - (first->line < second->line);
}

sm_redirect_rules sm_redirect_rules_parse(sm_str text, const sm_url *site, sm_arena *arena)
{
    sm_redirect_rules rules = {0};
    SM_SCOPED(sm_buf) found = {0};
    for (uint32_t number = 1; text.len; number++) {
        sm_redirect_rule rule = {.line = number, .status = 301};
        line_kind kind = read_rule(sm_str_cut_line(&text), site, arena, &rule);
        if (kind == MALFORMED && !rules.first_bad_line)
            rules.first_bad_line = number;
        if (kind != RULE)
            continue;
        sm_buf_append(&found, &rule, sizeof rule);
        rules.pattern_count += rule.is_pattern;
        rules.has_forced |= rule.is_forced;
    }
    arena->failed |= found.failed;
    rules.items = found.len && !arena->failed ? sm_arena_alloc(arena, found.len, 1) : NULL;
    if (rules.items) {
        rules.count = found.len / sizeof *rules.items;
        qsort(memcpy(rules.items, found.data, found.len), rules.count, sizeof *rules.items,
              compare_rules);
    }
    return arena->failed ? (sm_redirect_rules){0} : rules;
}

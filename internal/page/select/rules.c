#include "page/select/rules.h"

#include "base/error.h"
#include "base/utf8.h"

enum {
    QUOTED_BYTES = 300
};

/* `place` lies in `argument`. */
static sm_status fail_at(const char *option, const char *argument, const char *place,
                         const char *problem, sm_error *error)
{
    if (!*place)
        return sm_fail(error, SM_ERR_USAGE, "--%s '%.*s': %s, at the end", option, QUOTED_BYTES,
                       argument, problem);
    size_t column = 1;
    for (sm_str before = sm_str_between(argument, place); before.len; sm_utf8_next(&before))
        column++;
    return sm_fail(error, SM_ERR_USAGE, "--%s '%.*s': %s, at character %zu: '%.*s'", option,
                   QUOTED_BYTES, argument, problem, column, QUOTED_BYTES, place);
}

/* `at` points at the '@' in `argument`. */
static sm_status read_attribute(const char *option, const char *argument, const char *at,
                                sm_str *attribute, sm_error *error)
{
    *attribute = sm_str_trim(sm_str_of(at + 1));
    const char *end = attribute->ptr + strcspn(attribute->ptr, " \t\"'<>/=,@[]()");
    if (attribute->len && end == attribute->ptr + attribute->len)
        return SM_OK;
    return fail_at(option, argument, end, "expected the name of one attribute", error);
}

/* `text` is the "CSS" or "CSS @ATTRIBUTE" that `argument` ends with. */
static sm_status compile_rule(const char *option, const char *argument, const char *text,
                              sm_arena *arena, sm_rule *rule, sm_error *error)
{
    sm_css_parsed parsed = sm_css_parse(sm_str_of(text), arena);
    if (arena->failed)
        return sm_fail_memory(error);
    if (parsed.problem)
        return fail_at(option, argument, parsed.end, parsed.problem, error);
    rule->selector = parsed.selector;
    return *parsed.end ? read_attribute(option, argument, parsed.end, &rule->attribute, error)
                       : SM_OK;
}

/* It belongs to the selector before it. One that precedes them all belongs to the first. */
static sm_status qualify_link(sm_rules *rules, const char *item, sm_error *error)
{
    sm_rule *rule = &rules->links[rules->link_count ? rules->link_count - 1 : 0];
    if (!rule->attribute.ptr)
        return read_attribute("attribute", item + 1, item, &rule->attribute, error);
    return sm_fail(error, SM_ERR_USAGE,
                   "--attribute %s needs a --select of its own before it; or write 'CSS %s'",
                   item + 1, item);
}

static sm_status add_link(sm_rules *rules, const char *item, sm_arena *arena, sm_error *error)
{
    sm_rule *rule = &rules->links[rules->link_count++];
    sm_str earlier = rule->attribute;
    sm_status status = compile_rule("select", item, item, arena, rule, error);
    if (status == SM_OK && earlier.ptr && earlier.ptr != rule->attribute.ptr)
        return sm_fail(error, SM_ERR_USAGE, "--select '%s' already names an attribute", item);
    return status;
}

static sm_status compile_links(sm_list items, sm_arena *arena, sm_rules *rules, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && i < items.count; i++) {
        const char *item = items.items[i];
        status =
            item[0] == '@' ? qualify_link(rules, item, error) : add_link(rules, item, arena, error);
    }
    if (status == SM_OK && items.count && !rules->link_count)
        return sm_fail(error, SM_ERR_USAGE,
                       "--attribute needs --select; to extract one, write --extract 'NAME=CSS %s'",
                       items.items[0]);
    return status;
}

static bool is_field_name(sm_str name)
{
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        if (!sm_is_alnum(c) && !(c & 0x80) && !strchr("-_.: ", c))
            return false;
    }
    return name.len;
}

static sm_status name_field(const char *item, sm_list taken, sm_str *name, sm_error *error)
{
    sm_str rest = sm_str_of(item);
    *name = sm_str_trim(sm_str_cut(&rest, '='));
    if (!rest.ptr || !is_field_name(*name))
        return sm_fail(error, SM_ERR_USAGE,
                       "--extract needs NAME=CSS, such as price=.price, not '%s'", item);
    /* To DuckDB and SQL, names that differ only in case are one. */
    for (size_t i = 0; i < taken.count; i++) {
        if (sm_str_equal_nocase(*name, sm_str_of(taken.items[i])))
            return sm_fail(error, SM_ERR_USAGE,
                           "--extract names '%s' twice; join the selectors with a comma",
                           taken.items[i]);
    }
    return SM_OK;
}

static sm_status compile_fields(sm_list items, sm_arena *arena, sm_rules *rules, sm_error *error)
{
    const char **names = sm_arena_alloc(arena, items.count, sizeof *names);
    if (!names)
        return sm_fail_memory(error);
    rules->field_names.items = names;
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.items[i];
        sm_str name;
        sm_status status = name_field(item, rules->field_names, &name, error);
        if (status != SM_OK)
            return status;
        names[rules->field_names.count++] = sm_arena_copy(arena, name).ptr;
        status =
            compile_rule("extract", item, strchr(item, '=') + 1, arena, &rules->fields[i], error);
        if (status != SM_OK)
            return status;
    }
    return SM_OK;
}

sm_status sm_rules_compile(const sm_config *config, sm_arena *arena, sm_rules *rules,
                           sm_error *error)
{
    *rules = (sm_rules){
        .links = sm_arena_alloc(arena, config->selects.count, sizeof *rules->links),
        .fields = sm_arena_alloc(arena, config->extracts.count, sizeof *rules->fields),
    };
    if (!rules->links || !rules->fields)
        return sm_fail_memory(error);
    sm_status status = compile_links(config->selects, arena, rules, error);
    return status == SM_OK ? compile_fields(config->extracts, arena, rules, error) : status;
}

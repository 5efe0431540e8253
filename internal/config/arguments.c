/* Command lines: --name VALUE, --name=VALUE, -n VALUE, -nVALUE, -abc, and Go's -name=VALUE. */
#include "config/groups.h"
#include "config/profile.h"
#include "config/value.h"

typedef struct parser {
    const sm_options *options;
    sm_list rest;
    sm_error *error;
} parser;

static const char *take(parser *p)
{
    p->rest.count--;
    return *p->rest.items++;
}

/*
 * Another option is never taken for a forgotten value, which an error would then repeat with any
 * secret in it. Only a pattern or a password may well begin with a single dash.
 */
static bool next_is_value(const parser *p, const sm_option *option)
{
    if (p->rest.count == 0)
        return false;
    const char *next = p->rest.items[0];
    if (next[0] != '-' || !(next[1] == '-' || sm_is_alpha(next[1])))
        return true;
    bool free_form = option->kind == SM_OPTION_LIST || (option->flags & SM_OPTION_SECRET);
    return free_form && next[1] != '-';
}

bool sm_option_needs_value(const sm_option *option)
{
    return option->kind != SM_OPTION_FLAG && !(option->flags & SM_OPTION_BARE);
}

static sm_status set(parser *p, sm_slot slot, sm_str attached)
{
    if (!attached.ptr && sm_option_needs_value(slot.option) && next_is_value(p, slot.option))
        attached = sm_str_of(take(p));
    return sm_value_set(slot, attached, SM_FROM_USER, p->error);
}

static sm_status parse_long(parser *p, sm_str text)
{
    sm_str name = sm_str_cut(&text, '=');
    sm_slot slot = sm_slot_named(p->options, name);
    if (slot.option)
        return set(p, slot, text);

    if (sm_str_starts_with(name, SM_STR("no-")) && !text.ptr) {
        slot = sm_slot_named(p->options, sm_str_drop(name, strlen("no-")));
        if (slot.option && slot.option->kind == SM_OPTION_FLAG)
            return set(p, slot, SM_STR("false"));
    }
    return sm_slot_fail_unknown(p->options, "--", name, p->error);
}

static sm_status parse_letters(parser *p, sm_str letters)
{
    sm_status status = SM_OK;
    while (letters.len && status == SM_OK) {
        char letter = letters.ptr[0];
        letters = sm_str_drop(letters, 1);
        sm_slot slot = sm_slot_lettered(p->options, letter);
        if (!slot.option)
            return sm_fail(p->error, SM_ERR_USAGE, "unknown option '-%c'", letter);
        if (slot.option->kind != SM_OPTION_FLAG) {
            sm_str value = sm_str_drop(letters, sm_str_starts_with(letters, SM_STR("=")));
            return set(p, slot, letters.len ? value : SM_ABSENT);
        }
        status = set(p, slot, SM_ABSENT);
    }
    return status;
}

static sm_status parse_option(parser *p, sm_str argument)
{
    if (argument.ptr[1] == '-')
        return parse_long(p, sm_str_drop(argument, 2));

    sm_str text = sm_str_drop(argument, 1);
    if (sm_slot_named(p->options, sm_str_before(text, "=")).option)
        return parse_long(p, text);
    return parse_letters(p, text);
}

static sm_status add_operand(parser *p, sm_str operand, sm_list *operands)
{
    sm_slot slot = sm_slot_for_operands(p->options);
    if (slot.option)
        return sm_value_set(slot, operand, SM_FROM_USER, p->error);
    return sm_storage_append(p->options->config, operands, operand, p->error);
}

/* Backwards, as each profile yields to what is already set. */
static sm_status read_profiles(const sm_options *options, sm_error *error)
{
    sm_status status = SM_OK;
    sm_slot slot;
    for (size_t i = 0; (slot = sm_slot_at(options, i)).option; i++) {
        if (slot.option->kind != SM_OPTION_PROFILE)
            continue;
        const sm_list *paths = slot.field;
        for (size_t left = paths->count; left > 0 && status == SM_OK; left--)
            status = sm_profile_read(options, paths->items[left - 1], error);
    }
    return status;
}

sm_status sm_options_parse(const sm_options *options, sm_list arguments, sm_list *operands,
                           sm_error *error)
{
    parser p = {options, arguments, error};
    *operands = (sm_list){0};
    bool options_ended = false;
    sm_status status = SM_OK;
    while (p.rest.count && status == SM_OK) {
        sm_str argument = sm_str_of(take(&p));
        if (options_ended || argument.len < 2 || argument.ptr[0] != '-')
            status = add_operand(&p, argument, operands);
        else if (sm_str_equal(argument, SM_STR("--")))
            options_ended = true;
        else
            status = parse_option(&p, argument);
    }
    return status == SM_OK ? read_profiles(options, error) : status;
}

sm_status sm_config_set(sm_config *config, const char *name, const char *value, sm_error *error)
{
    sm_option_binding room[SM_MAX_CONFIG_GROUPS];
    sm_options options = sm_config_options(config, room);
    sm_slot slot = sm_slot_named(&options, sm_str_of(name));
    if (!slot.option)
        return sm_slot_fail_unknown(&options, "", sm_str_of(name), error);
    return sm_value_set(slot, sm_str_of(value), SM_FROM_USER, error);
}

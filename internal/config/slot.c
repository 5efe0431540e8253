#include "config/slot.h"

#include "base/suggest.h"

sm_slot sm_slot_at(const sm_options *options, size_t index)
{
    for (size_t i = 0; i < options->binding_count; i++) {
        const sm_option_binding *binding = &options->bindings[i];
        if (index < binding->group->count) {
            const sm_option *option = &binding->group->options[index];
            return (sm_slot){option, (char *)binding->target + option->offset, options->config};
        }
        index -= binding->group->count;
    }
    return (sm_slot){0};
}

const sm_option *sm_options_at(const sm_options *options, size_t index)
{
    return sm_slot_at(options, index).option;
}

sm_slot sm_slot_named(const sm_options *options, sm_str name)
{
    for (size_t i = 0;; i++) {
        sm_slot slot = sm_slot_at(options, i);
        if (!slot.option || sm_str_equal(name, sm_str_of(slot.option->name)))
            return slot;
    }
}

sm_slot sm_slot_lettered(const sm_options *options, char letter)
{
    for (size_t i = 0;; i++) {
        sm_slot slot = sm_slot_at(options, i);
        if (!slot.option || slot.option->letter == letter)
            return slot;
    }
}

sm_slot sm_slot_for_operands(const sm_options *options)
{
    for (size_t i = 0;; i++) {
        sm_slot slot = sm_slot_at(options, i);
        if (!slot.option || (slot.option->flags & SM_OPTION_OPERANDS))
            return slot;
    }
}

sm_status sm_slot_fail_unknown(const sm_options *options, const char *dashes, sm_str name,
                               sm_error *error)
{
    /* What follows the name may be a value that lost its separator, and so a secret. */
    sm_suggestion suggestion = {.typed = sm_str_take(name, sm_str_span(name, "-_"))};
    const char *cut = suggestion.typed.len < name.len ? "..." : "";
    sm_slot slot;
    for (size_t i = 0; (slot = sm_slot_at(options, i)).option; i++)
        sm_suggestion_consider(&suggestion, slot.option->name);

    if (!suggestion.best)
        return sm_fail(error, SM_ERR_USAGE, "unknown option '%s%.*s%s'", dashes,
                       SM_STR_ARG(suggestion.typed), cut);
    return sm_fail(error, SM_ERR_USAGE, "unknown option '%s%.*s%s'; did you mean '%s%s'?", dashes,
                   SM_STR_ARG(suggestion.typed), cut, dashes, suggestion.best);
}

/* Turning text into the value of an option's field, wherever the text came from. */
#ifndef SM_CONFIG_VALUE_H
#define SM_CONFIG_VALUE_H

#include "config/slot.h"
#include "config/storage.h"

bool sm_option_is_list(const sm_option *option);

/*
 * `text` is absent where the option came with no argument. A list grows while the source stays the
 * same, and starts afresh for another. A profile yields to whatever set the field before it.
 */
sm_status sm_value_set(sm_slot slot, sm_str text, sm_provenance source, sm_error *error);

/* Refuses a text, or an item of a list, that the option cannot take. */
sm_status sm_value_check_text(const sm_option *option, sm_str text, sm_error *error);

/* The strings in a text or list field: none, one or many. */
sm_list sm_value_texts(const sm_option *option, const void *field);

/* Whether an option of sm_config has the value that sm_config_init gives it. */
bool sm_value_is_default(const sm_option *option, const sm_config *config);

static inline const void *sm_value_field(const sm_option *option, const sm_config *config)
{
    return (const char *)config + option->offset;
}

#endif

/* Finding an option by name, together with the field that it fills. */
#ifndef SM_CONFIG_SLOT_H
#define SM_CONFIG_SLOT_H

#include "sitemapper/options.h"

typedef struct sm_slot {
    const sm_option *option; /* NULL when there is none */
    void *field;
    sm_config *owner;
} sm_slot;

/* The options in turn, then an empty slot. */
sm_slot sm_slot_at(const sm_options *options, size_t index);

sm_slot sm_slot_named(const sm_options *options, sm_str name);
sm_slot sm_slot_lettered(const sm_options *options, char letter);
sm_slot sm_slot_for_operands(const sm_options *options);

/* "unknown option", with a suggestion. `dashes` goes before both names. */
sm_status sm_slot_fail_unknown(const sm_options *options, const char *dashes, sm_str name,
                               sm_error *error);

#endif

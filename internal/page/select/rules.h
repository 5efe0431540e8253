/* What --select, --attribute and --extract ask for. */
#ifndef SM_SELECT_RULES_H
#define SM_SELECT_RULES_H

#include "parse/css/selector.h"
#include "sitemapper/config.h"

typedef struct sm_rule {
    const sm_css_selector *selector;
    sm_str attribute; /* absent for the default: href for links, and the text for fields */
} sm_rule;

typedef struct sm_rules {
    sm_rule *links;
    size_t link_count;
    sm_rule *fields;
    sm_list field_names;
} sm_rules;

/* The rules live in `arena`, and borrow from `config`. */
sm_status sm_rules_compile(const sm_config *config, sm_arena *arena, sm_rules *rules,
                           sm_error *error);

#endif

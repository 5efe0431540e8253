/* Allow and Disallow rules, and their matching (RFC 9309, sections 2.2.2 and 2.2.3). */
#ifndef SM_ROBOTS_RULES_H
#define SM_ROBOTS_RULES_H

#include "base/arena.h"
#include "base/buf.h"

/* A zeroed set is empty. */
typedef struct sm_robots_rules {
    sm_buf list;
    sm_arena patterns;
} sm_robots_rules;

void sm_robots_rules_deinit(sm_robots_rules *rules);

/* `pattern` is as the file spells it. */
void sm_robots_rules_add(sm_robots_rules *rules, sm_str pattern, bool allows);

/* Readies the set for matching, after the last rule. False when memory ran out at any point. */
bool sm_robots_rules_seal(sm_robots_rules *rules);

bool sm_robots_rules_allow(const sm_robots_rules *rules, sm_str target);

#endif

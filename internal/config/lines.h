/* Files that list one item a line, such as start URLs. */
#ifndef SM_CONFIG_LINES_H
#define SM_CONFIG_LINES_H

#include "config/slot.h"

/* Appends the items to the slot's list, leaving out blank lines, # comments and a heading. */
sm_status sm_lines_read(sm_slot slot, const char *path, sm_error *error);

#endif

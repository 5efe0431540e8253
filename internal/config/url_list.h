/* The URLs of a list, or of the one column of a table that has any. */
#ifndef SM_CONFIG_URL_LIST_H
#define SM_CONFIG_URL_LIST_H

#include "config/slot.h"

/* Appends them to the slot's list. Titles and headings above the first are left out. */
sm_status sm_url_list_parse(sm_slot slot, const char *name, sm_str text, sm_error *error);

/* A '#' after a blank begins a comment, and any other a fragment. */
sm_str sm_line_without_comment(sm_str line);

#endif

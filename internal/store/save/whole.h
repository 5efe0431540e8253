/* Files that get their name only once they are whole. A failure sets errno. */
#ifndef SM_SAVE_WHOLE_H
#define SM_SAVE_WHOLE_H

#include "base/beneath.h"

/* For a name that is free. */
bool sm_whole_create(const sm_dir_entry *place, sm_str content);

/* For any name. This is slower, and goes by a draft: the name with a dot in front. */
bool sm_whole_replace(const sm_dir_entry *place, sm_str content);

/* A kill may leave one behind. */
void sm_whole_remove_draft(const sm_dir_entry *place);

#endif

/* Files that get their name only once they are whole. A failure sets errno. */
#ifndef SM_SAVE_WHOLE_H
#define SM_SAVE_WHOLE_H

#include "base/beneath.h"

/* Writes a file under a name that is free. */
bool sm_whole_create(const sm_dir_entry *place, sm_str content);

/* Writes a file under any name, by way of a draft: the name with a dot in front. */
bool sm_whole_replace(const sm_dir_entry *place, sm_str content);

/* Removes that draft, which a kill may have left behind. */
void sm_whole_remove_draft(const sm_dir_entry *place);

#endif

/* Paths that a site had a say in, kept beneath one folder: no step follows a symbolic link. */
#ifndef SM_BASE_BENEATH_H
#define SM_BASE_BENEATH_H

#include <limits.h>
#include <sys/stat.h>

#include "base/str.h"

/* A name in an open folder, for the system calls that end in "at". */
typedef struct sm_place {
    int folder;
    char name[NAME_MAX + 1];
} sm_place;

/* Walks to the last name of `path`, and makes the folders on the way if asked to. Sets errno. */
bool sm_place_open(sm_place *place, int root, sm_str path, bool make);

/* Keeps errno. */
void sm_place_close(sm_place *place);

/* lstat, by that walk. */
bool sm_stat_beneath(int root, sm_str path, struct stat *out);

/* Opens a folder that is not a symbolic link, and makes it if asked to. Negative on failure. */
int sm_open_subfolder(int parent, const char *name, bool make);

#endif

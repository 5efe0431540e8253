/* Paths that come from a site, kept beneath one folder: no step follows a symbolic link. */
#ifndef SM_BASE_BENEATH_H
#define SM_BASE_BENEATH_H

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>

#include "base/str.h"

/* A name in an open folder, for the system calls that end in "at". */
typedef struct sm_dir_entry {
    int folder;
    char name[NAME_MAX + 1];
} sm_dir_entry;

/* Walks to the last name of `path`, and makes the folders on the way if asked to. Sets errno. */
bool sm_dir_entry_open(sm_dir_entry *place, int root, sm_str path, bool make);

/* Closes the folder, also after a failure to open it. Keeps errno. */
void sm_dir_entry_deinit(sm_dir_entry *place);

/* lstat, by that walk. */
bool sm_stat_beneath(int root, sm_str path, struct stat *out);

/* Opens a file to read, by that walk. A FIFO does not block. Negative on failure. */
int sm_open_beneath(int root, sm_str path);

/* Opens a folder that is not a symbolic link, and makes it if asked to. Negative on failure. */
int sm_open_subfolder(int parent, const char *name, bool make);

/* The same to read its names, for closedir. NULL on failure. */
DIR *sm_list_subfolder(int parent, const char *name);

/* The next name other than "." and "..", or NULL after the last. */
const char *sm_next_name(DIR *folder);

/* Removes a folder that holds only files, as far as it can. */
void sm_remove_subfolder(int parent, const char *name);

/* A file to write that vanishes unless it is given a name. Negative on failure, as on NFS. */
int sm_open_unnamed(int folder);

/* Links such a file into `folder`. Fails if the name is taken. Sets errno. */
bool sm_give_name(int fd, int folder, const char *name);

#endif

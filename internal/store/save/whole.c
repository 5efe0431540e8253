#include "store/save/whole.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

typedef struct draft_name {
    char text[NAME_MAX + 2];
} draft_name;

static draft_name draft_of(const sm_dir_entry *place)
{
    draft_name draft;
    snprintf(draft.text, sizeof draft.text, ".%s", place->name);
    return draft;
}

void sm_whole_remove_draft(const sm_dir_entry *place)
{
    int cause = errno;
    unlinkat(place->folder, draft_of(place).text, 0);
    errno = cause;
}

bool sm_whole_replace(const sm_dir_entry *place, sm_str content)
{
    draft_name draft = draft_of(place);
    int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(place->folder, draft.text, flags, 0666);
    if (fd < 0)
        return false;
    bool written = sm_file_write(fd, content, "", NULL) == SM_OK;
    written &= close(fd) == 0;
    if (written && renameat(place->folder, draft.text, place->folder, place->name) == 0)
        return true;
    sm_whole_remove_draft(place);
    return false;
}

/* A file with no name changes the folder once, and a draft three times. */
bool sm_whole_create(const sm_dir_entry *place, sm_str content)
{
    int fd = sm_open_unnamed(place->folder);
    if (fd < 0)
        return sm_whole_replace(place, content);
    bool named = sm_file_write(fd, content, "", NULL) == SM_OK &&
                 sm_give_name(fd, place->folder, place->name);
    named &= close(fd) == 0;
    return named || sm_whole_replace(place, content);
}

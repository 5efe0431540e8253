#include "save/whole.h"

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

/* The direct way takes Linux 6.10, or a privilege. */
static bool give_name(int fd, const sm_dir_entry *place)
{
    if (linkat(fd, "", place->folder, place->name, AT_EMPTY_PATH) == 0)
        return true;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, path, place->folder, place->name, AT_SYMLINK_FOLLOW) == 0;
}

/* A file with no name changes the folder once, and a draft three times. NFS has no such files. */
bool sm_whole_create(const sm_dir_entry *place, sm_str content)
{
    int fd = openat(place->folder, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (fd < 0)
        return sm_whole_replace(place, content);
    bool named = sm_file_write(fd, content, "", NULL) == SM_OK && give_name(fd, place);
    named &= close(fd) == 0;
    return named || sm_whole_replace(place, content);
}

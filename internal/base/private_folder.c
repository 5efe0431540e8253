#include "base/private_folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int sm_open_private_folder(const char *parent, const char *name, char path[PATH_MAX])
{
    struct stat folder;
    if (stat(parent, &folder) != 0 || folder.st_uid != geteuid() ||
        snprintf(path, PATH_MAX, "%s/%s", parent, name) >= PATH_MAX)
        return -1;
    mkdir(path, 0700);
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || (fstat(fd, &folder) == 0 && folder.st_uid == geteuid() &&
                   !(folder.st_mode & (S_IRWXG | S_IRWXO))))
        return fd;
    close(fd);
    return -1;
}

/* By the XDG Base Directory Specification. */
int sm_open_user_cache(char path[PATH_MAX])
{
    char usual[PATH_MAX];
    const char *base = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    if (!base || *base != '/') {
        struct stat folder;
        if (!home || *home != '/' || stat(home, &folder) != 0 || folder.st_uid != geteuid())
            return -1;
        snprintf(usual, sizeof usual, "%s/.cache", home);
        base = usual;
    }
    mkdir(base, 0700);
    return sm_open_private_folder(base, "sitemapper", path);
}

#include "store/index/place.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/private_folder.h"
#include "store/files/stored.h"

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

/* In a cached index, a symbolic link to its crawl's folder. */
#define CRAWL_LINK "crawl"

int sm_index_open_own_folder(const char *crawl, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" SM_INDEX_FOLDER, crawl);
    return open(path, FOLDER_FLAGS);
}

static bool is_orphan(int cache, const char *name)
{
    char link[PATH_MAX];
    struct stat file;
    snprintf(link, sizeof link, "%s/" CRAWL_LINK, name);
    return fstatat(cache, link, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
           fstatat(cache, link, &file, 0) != 0 && errno == ENOENT;
}

static void remove_orphans(int cache)
{
    DIR *all = sm_list_subfolder(cache, ".");
    for (const char *name; all && (name = sm_next_name(all));) {
        if (is_orphan(cache, name))
            sm_remove_subfolder(cache, name);
    }
    if (all)
        closedir(all);
}

static int open_cached_folder(const char *crawl, char path[PATH_MAX])
{
    char real[PATH_MAX];
    char cache_path[PATH_MAX];
    int cache = realpath(crawl, real) ? sm_open_user_cache(cache_path) : -1;
    if (cache < 0)
        return -1;
    char name[sizeof "0123456789abcdef"];
    snprintf(name, sizeof name, "%016" PRIx64, sm_hash(sm_str_of(real)));
    int folder = sm_open_private_folder(cache_path, name, path);
    if (folder >= 0 && symlinkat(real, folder, CRAWL_LINK) == 0)
        remove_orphans(cache);
    close(cache);
    return folder;
}

int sm_index_open_writable_folder(const char *crawl, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" SM_INDEX_FOLDER, crawl);
    mkdir(path, 0777);
    int folder = open(path, FOLDER_FLAGS);
    if (folder >= 0 && faccessat(folder, ".", W_OK, AT_EACCESS) == 0)
        return folder;
    sm_file_close(folder);
    return open_cached_folder(crawl, path);
}

#include "store/output/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "store/files/stored.h"

/* By identity, which sees through links and a shell's redirection. */
static bool is_read_from(const char *source, const struct stat *file)
{
    for (sm_stored_file own = 0; own <= SM_FILE_METADATA; own++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", source, sm_stored_name(own));
        if (sm_path_is_file(path, file))
            return true;
    }
    return sm_path_is_file(strcmp(source, "-") == 0 ? "/dev/stdin" : source, file);
}

static bool has_sibling(sm_str folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", SM_STR_ARG(folder), name);
    return access(path, F_OK) == 0;
}

static bool lies_in_source(const char *path, sm_list sources)
{
    char room[PATH_MAX];
    struct stat identity;
    if (stat(sm_path_folder(path, room), &identity) != 0)
        return false;
    for (size_t i = 0; i < sources.count; i++) {
        if (sm_path_is_file(sources.items[i], &identity))
            return true;
    }
    return false;
}

/* By name, which also covers the files that a crawl has yet to write. */
static bool is_in_crawl_folder(const char *path, sm_list sources)
{
    const char *name = sm_path_name(path);
    sm_str folder = sm_str_between(path, name);
    for (sm_stored_file own = 0; own <= SM_FILE_METADATA; own++) {
        /* Either of the two alone may as well be an earlier export. */
        if (strcmp(name, sm_stored_name(own)) == 0)
            return lies_in_source(path, sources) ||
                   (has_sibling(folder, "crawl.json") &&
                    (has_sibling(folder, "pages.jsonl") || has_sibling(folder, "pages.jsonl.zst")));
    }
    return false;
}

bool sm_output_is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

sm_status sm_output_guard(const char *path, sm_list sources, sm_error *error)
{
    bool is_stdout = sm_output_is_stdout(path);
    char resolved[PATH_MAX];
    if (!is_stdout && is_in_crawl_folder(realpath(path, resolved) ? resolved : path, sources))
        return sm_fail(error, SM_ERR_USAGE, "%s is part of a stored crawl; write somewhere else",
                       path);

    struct stat file;
    if ((is_stdout ? fstat(STDOUT_FILENO, &file) : stat(path, &file)) != 0 ||
        !S_ISREG(file.st_mode))
        return SM_OK;
    for (size_t i = 0; i < sources.count; i++) {
        const char *source = sources.items[i];
        if (is_read_from(source, &file))
            return sm_fail(error, SM_ERR_USAGE,
                           "%s would replace an input of this command (%s); write somewhere else",
                           is_stdout ? "standard output" : path,
                           strcmp(source, "-") == 0 ? "standard input" : source);
    }
    return SM_OK;
}

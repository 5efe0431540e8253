#include "download_preview.h"

#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "terminal.h"
#include "units.h"

/* A longer manifest is shown two levels deep, and with only the first names of each folder. */
enum {
    FILES_SHOWN_IN_FULL = 30,
    NAMES_AT_TOP = 10,
    NAMES_BELOW = 3,
};

/* Files in order of path that share their first `prefix_bytes`. */
typedef struct branch {
    const sm_download_file *files;
    size_t count;
    size_t prefix_bytes;
} branch;

static void print_totals(branch all)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < all.count; i++)
        bytes += all.files[i].size;
    fprintf(stderr, "%s file%s, %s\n", cli_count(all.count).text, cli_plural(all.count),
            cli_size(bytes).text);
}

/* Removes the first file or subfolder from `rest`. */
static branch take_child(branch *rest)
{
    const char *path = rest->files->path;
    const char *slash = strchr(path + rest->prefix_bytes, '/');
    branch child = {rest->files, 1, slash ? (size_t)(slash - path) + 1 : strlen(path)};
    while (slash && child.count < rest->count &&
           strncmp(rest->files[child.count].path, path, child.prefix_bytes) == 0)
        child.count++;
    rest->files += child.count;
    rest->count -= child.count;
    return child;
}

static void print_branch(branch rest, int depth, bool in_full)
{
    size_t names = in_full ? SIZE_MAX : depth == 1 ? NAMES_AT_TOP : NAMES_BELOW;
    for (; rest.count && names; names--) {
        branch child = take_child(&rest);
        sm_str name =
            sm_str_drop((sm_str){child.files->path, child.prefix_bytes}, rest.prefix_bytes);
        fprintf(stderr, "%*s%.*s  ", 2 * depth, "", SM_STR_ARG(name));
        if (child.files->path[child.prefix_bytes - 1] != '/') {
            fprintf(stderr, "%s\n", cli_size(child.files->size).text);
            continue;
        }
        print_totals(child);
        if (in_full || depth == 1)
            print_branch(child, depth + 1, in_full);
    }
    if (rest.count) {
        fprintf(stderr, "%*s... and ", 2 * depth, "");
        print_totals(rest);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const sm_download_file *)a)->path, ((const sm_download_file *)b)->path);
}

void cli_preview_download(const sm_download *download, const char *to)
{
    branch all = {0};
    all.files = sm_download_files(download, &all.count);
    fprintf(stderr, "%s%s%s  ", cli_style_code(stderr, CLI_BOLD), to,
            cli_style_code(stderr, CLI_PLAIN));
    print_totals(all);

    sm_download_file *sorted = all.count ? malloc(all.count * sizeof *sorted) : NULL;
    if (!sorted)
        return;
    all.files = memcpy(sorted, all.files, all.count * sizeof *sorted);
    qsort(sorted, all.count, sizeof *sorted, compare_paths);
    print_branch(all, 1, all.count <= FILES_SHOWN_IN_FULL);
    free(sorted);
}

/* Through the shell, as the variables may hold arguments. */
static sm_status run_editor(char *path, sm_error *error)
{
    char shell[] = "/bin/sh";
    char option[] = "-c";
    char script[] = "eval \"${EDITOR:-${VISUAL:-vi}}\" '\"$1\"'";
    char *arguments[] = {shell, option, script, shell, path, NULL};
    pid_t editor;
    int outcome = 0;
    if (posix_spawn(&editor, shell, NULL, NULL, arguments, environ) != 0 ||
        waitpid(editor, &outcome, 0) < 0 || outcome != 0)
        return sm_fail(error, SM_ERR_IO, "the editor failed; $EDITOR names the one to use");
    return SM_OK;
}

/* The first edit makes the file and sets `path`, so a later one can mend a mistake. */
static sm_status edit(sm_download *download, char path[PATH_MAX], sm_error *error)
{
    sm_status status = SM_OK;
    if (!*path) {
        snprintf(path, PATH_MAX, "%s/sitemapper-manifest-XXXXXX", sm_file_temp_dir());
        int fd = mkstemp(path);
        status = fd >= 0 && close(fd) == 0 ? sm_download_write_manifest(download, path, error)
                                           : sm_fail_errno(error, "write", path);
        if (status != SM_OK) {
            unlink(path);
            *path = '\0';
        }
    }
    if (status == SM_OK)
        status = run_editor(path, error);
    return status == SM_OK ? sm_download_read_manifest(download, path, error) : status;
}

static bool is_answer(sm_str typed, const char *word)
{
    return typed.len && sm_str_starts_with_nocase(sm_str_of(word), typed);
}

bool cli_confirm_download(sm_download *download, const char *to)
{
    char path[PATH_MAX] = "";
    sm_buf answer = {0};
    bool may_start = true;
    bool confirmed = false;
    cli_preview_download(download, to);
    while (!confirmed &&
           cli_ask(may_start ? "[s]tart, [e]dit or [c]ancel? " : "[e]dit or [c]ancel? ", &answer)) {
        sm_str typed = sm_str_trim(sm_buf_str(&answer));
        if (is_answer(typed, "cancel") || is_answer(typed, "no") || is_answer(typed, "quit"))
            break;
        confirmed = may_start && (is_answer(typed, "start") || is_answer(typed, "yes"));
        if (!is_answer(typed, "edit"))
            continue;
        sm_error error;
        sm_status status = edit(download, path, &error);
        may_start = status == SM_OK || (may_start && status != SM_ERR_USAGE);
        if (status == SM_OK)
            cli_preview_download(download, to);
        else
            cli_fail(&error);
    }
    if (*path)
        unlink(path);
    sm_buf_deinit(&answer);
    return confirmed;
}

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

static void print_totals(branch all, const char *ending)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < all.count; i++)
        bytes += all.files[i].size;
    fprintf(stderr, "%s file%s, %s%s", cli_count(all.count).text, cli_plural(all.count),
            cli_size(bytes).text, ending);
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
        print_totals(child, "\n");
        if (in_full || depth == 1)
            print_branch(child, depth + 1, in_full);
    }
    if (rest.count) {
        fprintf(stderr, "%*s... and ", 2 * depth, "");
        print_totals(rest, "\n");
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const sm_download_file *)a)->path, ((const sm_download_file *)b)->path);
}

sm_status cli_preview_download(sm_download *download, const char *to, sm_error *error)
{
    sm_status status = sm_download_compare(download, error);
    if (status != SM_OK)
        return status;
    size_t count;
    const sm_download_file *files = sm_download_files(download, &count);
    sm_download_file *changed = malloc((count + 1) * sizeof *changed);
    if (!changed)
        return sm_fail_memory(error);
    branch all = {.files = changed};
    for (size_t i = 0; i < count; i++) {
        if (!files[i].unchanged)
            changed[all.count++] = files[i];
    }
    qsort(changed, all.count, sizeof *changed, compare_paths);

    fprintf(stderr, "%s%s%s  ", cli_style_code(stderr, CLI_BOLD), to,
            cli_style_code(stderr, CLI_PLAIN));
    print_totals(all, all.count == count ? "\n" : "; ");
    if (all.count < count)
        fprintf(stderr, "%s more unchanged\n", cli_count(count - all.count).text);
    print_branch(all, 1, all.count <= FILES_SHOWN_IN_FULL);
    free(changed);
    return SM_OK;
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

/* Removes the manifest, which may not exist, and its folder. */
static void remove_manifest(char path[PATH_MAX])
{
    unlink(path);
    *strrchr(path, '/') = '\0';
    rmdir(path);
    *path = '\0';
}

/* The first edit makes the file and sets `path`, so a later one can mend a mistake. */
static sm_status edit(sm_download *download, char path[PATH_MAX], sm_error *error)
{
    sm_status status = SM_OK;
    if (!*path) {
        char folder[PATH_MAX - sizeof "/manifest"];
        snprintf(folder, sizeof folder, "%s/sitemapper-XXXXXX", sm_file_temp_dir());
        if (!mkdtemp(folder))
            return sm_fail_errno(error, "make the folder", folder);
        snprintf(path, PATH_MAX, "%s/manifest", folder);
        status = sm_download_write_manifest(download, path, error);
        if (status != SM_OK)
            remove_manifest(path);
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
    SM_SCOPED(sm_buf) answer = {0};
    bool may_start = true;
    bool confirmed = false;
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
        if (status == SM_OK)
            status = cli_preview_download(download, to, &error);
        may_start = status == SM_OK || (may_start && status != SM_ERR_USAGE);
        if (status != SM_OK)
            cli_fail(&error);
    }
    if (*path)
        remove_manifest(path);
    return confirmed;
}

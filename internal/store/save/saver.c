#include "store/save/saver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"
#include "base/file.h"
#include "store/journal/source.h"
#include "store/save/name.h"

#define FOLDER "saved"
#define LIST   ".sitemapper-files"

static sm_status fail_on(const sm_saver *saver, const char *verb, sm_str path, sm_error *error)
{
    int cause = errno;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/" FOLDER "/%.*s", saver->config->dir, SM_STR_ARG(path));
    errno = cause;
    return sm_fail_errno(error, verb, name);
}

static sm_saver open_list(const sm_config *config, int dir_fd, const char *subfolder, bool make)
{
    int flags = O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC | (make ? O_CREAT : 0);
    int crawl_fd = sm_open_subfolder(dir_fd, subfolder, false);
    int folder_fd = crawl_fd < 0 ? -1 : sm_open_subfolder(crawl_fd, FOLDER, make);
    int list_fd = folder_fd < 0 ? -1 : openat(folder_fd, LIST, flags, 0666);
    return (sm_saver){config, crawl_fd, folder_fd, .list_fd = list_fd};
}

void sm_saver_close(const sm_saver *saver)
{
    int fds[] = {saver->list_fd, saver->folder_fd, saver->crawl_fd};
    for (size_t i = 0; saver->config && i < SM_COUNT(fds); i++)
        sm_file_close(fds[i]);
}

bool sm_saved_pages_exist(const sm_config *config, int dir_fd)
{
    sm_saver old = open_list(config, dir_fd, ".", false);
    struct stat list;
    bool has_pages = old.list_fd >= 0 && (fstat(old.list_fd, &list) != 0 || list.st_size);
    sm_saver_close(&old);
    return has_pages;
}

static sm_status read_list(const sm_saver *saver, sm_line_handler *handler, void *context,
                           sm_error *error)
{
    sm_source_end end;
    sm_source list = {saver->list_fd, FOLDER "/" LIST};
    return sm_source_read_lines(list, handler, context, &end, error);
}

/* A body is written under its name with a dot in front, and renamed once it is whole. */
static const char *draft_of(const sm_dir_entry *place, char room[NAME_MAX + 2])
{
    snprintf(room, NAME_MAX + 2, ".%s", place->name);
    return room;
}

/* Sets errno. */
static bool write_body(const sm_dir_entry *place, sm_str body)
{
    char draft[NAME_MAX + 2];
    int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(place->folder, draft_of(place, draft), flags, 0666);
    if (fd < 0)
        return false;
    bool written = sm_file_write(fd, body, "", NULL) == SM_OK;
    written &= close(fd) == 0;
    if (written && renameat(place->folder, draft, place->folder, place->name) == 0)
        return true;
    int cause = errno;
    unlinkat(place->folder, draft, 0);
    errno = cause;
    return false;
}

static void remove_empty_folders(const sm_saver *saver, sm_str path)
{
    bool removed = true;
    for (const char *slash; removed && (slash = memrchr(path.ptr, '/', path.len));) {
        path = sm_str_between(path.ptr, slash);
        SM_SCOPED(sm_dir_entry) place;
        bool found = sm_dir_entry_open(&place, saver->folder_fd, path, false);
        removed = found && unlinkat(place.folder, place.name, AT_REMOVEDIR) == 0;
        removed |= !removed && errno == ENOENT;
    }
}

static sm_status remove_listed(void *self, sm_str line, sm_error *error)
{
    const sm_saver *saver = self;
    sm_str path = sm_str_trim(line);
    SM_SCOPED(sm_dir_entry) place;
    if (!sm_dir_entry_open(&place, saver->folder_fd, path, false))
        return SM_OK;
    char draft[NAME_MAX + 2];
    unlinkat(place.folder, draft_of(&place, draft), 0); /* which a kill may have left */
    bool gone = unlinkat(place.folder, place.name, 0) == 0 || errno == ENOENT || errno == EISDIR;
    if (!gone)
        return fail_on(saver, "remove", path, error);
    remove_empty_folders(saver, path);
    return SM_OK;
}

sm_status sm_saved_pages_remove(const sm_config *config, int dir_fd, const char *subfolder,
                                sm_error *error)
{
    sm_saver old = open_list(config, dir_fd, subfolder, false);
    sm_status status = read_list(&old, remove_listed, &old, error);
    if (status == SM_OK && old.list_fd >= 0 && unlinkat(old.folder_fd, LIST, 0) != 0)
        status = fail_on(&old, "remove", SM_STR(LIST), error);
    if (old.folder_fd >= 0)
        unlinkat(old.crawl_fd, FOLDER, AT_REMOVEDIR);
    sm_saver_close(&old);
    return status;
}

typedef struct move {
    const sm_saver *from;
    const sm_saver *to;
} move;

/* A file is listed in its new place first, and one that is no longer in the old has been moved. */
static sm_status move_listed(void *context, sm_str line, sm_error *error)
{
    const move *self = context;
    sm_str path = sm_str_trim(line);
    struct stat file;
    if (!path.len || !sm_stat_beneath(self->from->folder_fd, path, &file))
        return SM_OK;
    SM_SCOPED(sm_dir_entry) from;
    SM_SCOPED(sm_dir_entry) to = {.folder = -1};
    if (!sm_dir_entry_open(&from, self->from->folder_fd, path, false) ||
        !sm_dir_entry_open(&to, self->to->folder_fd, path, true))
        return fail_on(self->to, "write", path, error);
    bool is_free = fstatat(to.folder, to.name, &file, AT_SYMLINK_NOFOLLOW) != 0;
    errno = EEXIST;
    bool moved = is_free && sm_file_write(self->to->list_fd, line, "", NULL) == SM_OK &&
                 renameat(from.folder, from.name, to.folder, to.name) == 0;
    return moved ? SM_OK : fail_on(self->to, "write", path, error);
}

/* One step does it, unless the user keeps files of their own among the saved pages. */
sm_status sm_saved_pages_move_up(const sm_config *config, int dir_fd, const char *subfolder,
                                 sm_error *error)
{
    sm_saver from = open_list(config, dir_fd, subfolder, false);
    sm_status status = SM_OK;
    if (from.list_fd >= 0 && renameat(from.crawl_fd, FOLDER, dir_fd, FOLDER) != 0) {
        sm_saver to = open_list(config, dir_fd, ".", true);
        status = to.list_fd < 0 ? fail_on(&to, "write", SM_STR(LIST), error)
                                : read_list(&from, move_listed, &(move){&from, &to}, error);
        sm_saver_close(&to);
    }
    sm_saver_close(&from);
    return status;
}

sm_status sm_saver_open(sm_saver *saver, const sm_config *config, int dir_fd, sm_error *error)
{
    if (!config->save)
        return SM_OK;
    *saver = open_list(config, dir_fd, ".", true);
    /* The newline ends whatever line a crash tore. */
    if (saver->list_fd < 0 || (config->resume && write(saver->list_fd, "\n", 1) != 1))
        return fail_on(saver, "write", SM_STR(LIST), error);
    return SM_OK;
}

static sm_status stop_at_line(void *wanted, sm_str line, sm_error *error)
{
    (void)error;
    return sm_str_equal(line, *(const sm_str *)wanted) ? SM_ERR_CLOSED : SM_OK;
}

/*
 * A resumed crawl expects files without a record, and after a power cut without a line in the list.
 * Otherwise a file that exists already is so rare that a search will do.
 */
static bool may_replace(const sm_saver *saver, sm_str line)
{
    return saver->config->resume || read_list(saver, stop_at_line, &line, NULL) == SM_ERR_CLOSED;
}

/* `line` is the path and a newline. */
static sm_status store_at(const sm_saver *saver, const sm_dir_entry *place, sm_str line,
                          sm_str body, sm_error *error)
{
    sm_str path = sm_str_trim(line);
    struct stat file;
    bool exists = fstatat(place->folder, place->name, &file, AT_SYMLINK_NOFOLLOW) == 0;
    if (exists && !may_replace(saver, line))
        return sm_fail(error, SM_ERR_IO,
                       "%s/" FOLDER "/%.*s is in the way: move it first, as --resume replaces it",
                       saver->config->dir, SM_STR_ARG(path));
    bool stored = sm_file_write(saver->list_fd, line, "", NULL) == SM_OK && write_body(place, body);
    return stored ? SM_OK : fail_on(saver, "write", path, error);
}

sm_status sm_saver_store(sm_saver *saver, sm_str saved, sm_str body, sm_error *error)
{
    sm_str path = sm_str_drop(saved, strlen(FOLDER "/"));
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%.*s\n", SM_STR_ARG(path));
    SM_SCOPED(sm_dir_entry) place;
    if (!sm_dir_entry_open(&place, saver->folder_fd, path, true))
        return fail_on(saver, "write", path, error);
    sm_status status = store_at(saver, &place, sm_str_of(line), body, error);
    if (status == SM_OK)
        saver->bytes += body.len;
    return status;
}

sm_str sm_saver_path(const sm_page *page, sm_arena *arena)
{
    sm_url url;
    sm_url_split(page->url, &url);
    sm_buf name = {0};
    sm_buf_add_text(&name, FOLDER "/");
    sm_save_name(&name, &url, &page->id);
    return sm_arena_adopt(arena, &name);
}

sm_str sm_saver_load(int crawl_fd, const sm_page *page, sm_arena *arena)
{
    sm_str path = sm_saver_path(page, arena);
    int fd = path.ptr ? sm_open_beneath(crawl_fd, path) : -1;
    if (fd < 0)
        return SM_ABSENT;
    struct stat file;
    bool fits = fstat(fd, &file) == 0 && (uint64_t)file.st_size == page->bytes;
    char *body = fits ? sm_arena_reserve(arena, page->bytes) : NULL;
    bool is_whole = body && read(fd, body, page->bytes) == file.st_size;
    close(fd);
    return is_whole ? sm_arena_commit(arena, page->bytes) : SM_ABSENT;
}

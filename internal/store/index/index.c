#include "store/index/index.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/file.h"
#include "base/hash.h"
#include "store/files/stored.h"
#include "store/index/place.h"

#define DRAFT_NAME "draft"

enum {
    ALIGNMENT = 64,
    LARGE_BYTES = 4 << 20, /* from here on, an array is not worth copying */
};

/* The arrays that do not lie apart follow, each at a multiple of ALIGNMENT. Numbers are in the
 * machine's own order. */
typedef struct header {
    uint64_t state;
    uint64_t checksum;
    uint64_t apart; /* a bit for each array that is the file PART.NUMBER */
    uint64_t lens[SM_INDEX_MAX_ARRAYS];
} header;

static uint64_t padding_after(uint64_t len)
{
    return -len % ALIGNMENT;
}

/* Any write to a file changes its ctime, which unlike its mtime cannot be put back. */
static uint64_t add_stat(uint64_t state, const struct stat *file)
{
    const uint64_t facts[] = {file->st_ino, (uint64_t)file->st_size, (uint64_t)file->st_ctim.tv_sec,
                              (uint64_t)file->st_ctim.tv_nsec};
    return sm_hash_in(state, (sm_str){(const char *)facts, sizeof facts});
}

static uint64_t add_file_state(uint64_t state, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? add_stat(state, &file) : sm_hash_pair(state, 0);
}

uint64_t sm_index_state(const char *crawl)
{
    struct stat entry;
    if (stat(crawl, &entry) != 0 || !S_ISDIR(entry.st_mode))
        return add_file_state(0, crawl);
    SM_SCOPED(sm_stored) stored;
    uint64_t state = 0;
    bool has_paths = sm_stored_init(&stored, sm_str_of(crawl), NULL) == SM_OK;
    for (sm_stored_file file = 0; has_paths && file <= SM_FILE_METADATA; file++)
        state = add_file_state(state, stored.paths[file]);
    return state;
}

static bool is_crawl_folder(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", name, sm_stored_name(SM_FILE_METADATA));
    return strcmp(name, "-") != 0 && access(path, F_OK) == 0;
}

static const char *name_array(const sm_index_part *part, size_t number, char name[NAME_MAX])
{
    snprintf(name, NAME_MAX, "%s.%zu", part->name, number);
    return name;
}

/* A part that is being loaded or saved. */
typedef struct part_files {
    const sm_index_part *part;
    int folder;
    int fd; /* of the part's own */
    header head;
    sm_str arrays[SM_INDEX_MAX_ARRAYS];
    uint64_t apart_state; /* of the other files */
} part_files;

/*
 * Reading gigabytes for their checksum would delay every command. So a part that is known to be
 * sound gets this number as the nanoseconds of its mtime. Any write changes the one or the other,
 * and so does a restart of the machine, which may have lost what was not on the disk. -1 if
 * unknown.
 */
static long seal_of(const part_files *files)
{
    SM_SCOPED(sm_buf) boot = {0};
    bool is_known = sm_file_read("/proc/sys/kernel/random/boot_id", 4096, &boot, NULL) == SM_OK;
    uint64_t hash = sm_hash_in(files->apart_state, sm_buf_str(&boot));
    hash = sm_hash_in(hash, (sm_str){(const char *)&files->head, sizeof files->head});
    return is_known ? (long)(hash % 1000000000) : -1;
}

static void seal(const part_files *files)
{
    futimens(files->fd,
             (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {time(NULL) - 1, seal_of(files)}});
}

static uint64_t checksum_of(const part_files *files)
{
    uint64_t checksum = files->head.state;
    for (size_t i = 0; files->part->arrays[i]; i++)
        checksum = sm_hash_in(checksum, files->arrays[i]);
    return checksum;
}

static int open_file(int folder, const char *name)
{
    return openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

/* Absent if that fails. */
static sm_str map_file(int fd, struct stat *file)
{
    void *map = fstat(fd, file) != 0
                    ? MAP_FAILED
                    : mmap(NULL, (size_t)file->st_size, PROT_READ, MAP_SHARED, fd, 0);
    return map == MAP_FAILED ? SM_ABSENT : (sm_str){map, (size_t)file->st_size};
}

static sm_str map_array(part_files *files, size_t number)
{
    char name[NAME_MAX];
    struct stat file;
    int fd = open_file(files->folder, name_array(files->part, number, name));
    if (fd < 0)
        return SM_ABSENT;
    sm_str map = map_file(fd, &file);
    close(fd);
    files->apart_state = map.ptr ? add_stat(files->apart_state, &file) : 0;
    return map;
}

/* Finds the arrays of a saved part. False if that is stale or damaged. */
static bool map_part(sm_index *index, part_files *files, uint64_t state)
{
    struct stat file;
    sm_str own = index->maps[SM_INDEX_MAX_ARRAYS] = map_file(files->fd, &file);
    header *head = &files->head;
    if (own.len < sizeof *head)
        return false;
    memcpy(head, own.ptr, sizeof *head);
    if (head->state != state)
        return false;
    for (size_t i = 0, offset = sizeof *head; files->part->arrays[i]; i++) {
        bool is_apart = head->apart >> i & 1;
        offset += padding_after(offset);
        index->maps[i] = is_apart ? map_array(files, i) : SM_ABSENT;
        sm_str rest = is_apart ? index->maps[i] : sm_str_drop(own, SM_MIN(offset, own.len));
        if (head->lens[i] > rest.len)
            return false;
        files->arrays[i] = sm_str_take(rest, head->lens[i]);
        offset += is_apart ? 0 : head->lens[i];
    }
    if (file.st_mtim.tv_nsec == seal_of(files))
        return true;
    if (checksum_of(files) != head->checksum)
        return false;
    seal(files);
    return true;
}

static bool load(sm_index *index, int folder, const sm_index_part *part, uint64_t state)
{
    part_files files = {part, folder, .fd = open_file(folder, part->name)};
    if (files.fd < 0)
        return false;
    bool is_sound = map_part(index, &files, state);
    close(files.fd);
    if (!is_sound) {
        sm_index_deinit(index);
        return false;
    }
    index->checksum = files.head.checksum;
    for (size_t i = 0; part->arrays[i]; i++) {
        sm_str array = files.arrays[i];
        sm_buf_deinit(part->arrays[i]);
        *part->arrays[i] =
            (sm_buf){(char *)array.ptr, array.len, array.len, .storage = SM_BUF_BORROWED};
    }
    return true;
}

/* Gives a name to the file that a large array grew in, with the permissions of the part's own. */
static bool keep_apart(part_files *files, size_t number)
{
    sm_buf *array = files->part->arrays[number];
    char name[NAME_MAX];
    struct stat file;
    if (array->storage != SM_BUF_FILE || array->len < LARGE_BYTES || fstat(files->fd, &file) != 0 ||
        fchmod(array->fd, file.st_mode & ACCESSPERMS) != 0 ||
        ftruncate(array->fd, (off_t)array->len) != 0 ||
        !sm_give_name(array->fd, files->folder, name_array(files->part, number, name)) ||
        fstat(array->fd, &file) != 0)
        return false;
    files->apart_state = add_stat(files->apart_state, &file);
    return true;
}

static bool write_part(part_files *files)
{
    static const char zeros[ALIGNMENT];
    const sm_index_part *part = files->part;
    for (size_t i = 0; part->arrays[i]; i++) {
        files->arrays[i] = sm_buf_str(part->arrays[i]);
        files->head.lens[i] = part->arrays[i]->len;
        files->head.apart |= (uint64_t)keep_apart(files, i) << i;
    }
    files->head.checksum = checksum_of(files);
    sm_str last = {(const char *)&files->head, sizeof files->head};
    bool written = sm_file_write(files->fd, last, DRAFT_NAME, NULL) == SM_OK;
    for (size_t i = 0; written && part->arrays[i]; i++) {
        sm_str padding = {zeros, padding_after(last.len)};
        last = files->head.apart >> i & 1 ? SM_STR("") : files->arrays[i];
        written = sm_file_write(files->fd, padding, DRAFT_NAME, NULL) == SM_OK &&
                  sm_file_write(files->fd, last, DRAFT_NAME, NULL) == SM_OK;
    }
    return written;
}

static void remove_part(int folder, const sm_index_part *part)
{
    char name[NAME_MAX];
    unlinkat(folder, DRAFT_NAME, 0);
    unlinkat(folder, part->name, 0);
    for (size_t i = 0; i < SM_INDEX_MAX_ARRAYS; i++)
        unlinkat(folder, name_array(part, i, name), 0);
}

/* A failure costs only the next command's time. The checksum makes a sync needless. */
static bool save(sm_index *index, int folder, const sm_index_part *part, uint64_t state,
                 mode_t mode)
{
    part_files files = {part, folder, .head.state = state};
    files.fd = openat(folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (files.fd < 0)
        return false;
    bool written = write_part(&files);
    index->checksum = files.head.checksum;
    seal(&files);
    if (close(files.fd) == 0 && written && renameat(folder, DRAFT_NAME, folder, part->name) == 0)
        return true;
    remove_part(folder, part);
    return false;
}

/* Whoever may not read the pages may not read their index. */
static mode_t mode_of_pages(const char *dir)
{
    mode_t mode = 0666;
    for (sm_stored_file file = SM_FILE_PAGES; file <= SM_FILE_COMPRESSED_PAGES; file++) {
        char path[PATH_MAX];
        struct stat pages;
        snprintf(path, sizeof path, "%s/%s", dir, sm_stored_name(file));
        mode &= stat(path, &pages) == 0 ? pages.st_mode : mode;
    }
    return mode;
}

/* Until `folder` is closed. False if nothing can be saved there. */
static bool take_turn(int folder)
{
    while (flock(folder, LOCK_EX) != 0) {
        if (errno != EINTR)
            return false;
    }
    return true;
}

void sm_index_use_scratch(sm_buf *array, const char *dir)
{
    /* Only a file that never had a name can be given one. */
    int fd = open(dir, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0 || sm_file_open_scratch(dir, &fd, NULL) == SM_OK)
        sm_buf_use_file(array, fd);
}

static sm_status build(const sm_index_part *part, const char *scratch_dir, sm_error *error)
{
    for (size_t i = 0; part->arrays[i]; i++)
        sm_index_use_scratch(part->arrays[i], scratch_dir);
    return part->build(part->context, scratch_dir, error);
}

static bool load_from_crawl(sm_index *index, const char *crawl, const sm_index_part *part,
                            uint64_t state)
{
    char path[PATH_MAX];
    int folder = sm_index_open_own_folder(crawl, path);
    bool is_loaded = folder >= 0 && load(index, folder, part, state);
    sm_file_close(folder);
    return is_loaded;
}

/* `crawl` is NULL if the part is for this use alone. */
static sm_status open_part(sm_index *index, const char *crawl, uint64_t source,
                           const sm_index_part *part, sm_error *error)
{
    uint64_t state = sm_hash_in(sm_hash_pair(source, part->format), SM_STR(SM_VERSION));
    char path[PATH_MAX];
    sm_status status = SM_OK;
    bool is_saved = crawl && load_from_crawl(index, crawl, part, state);
    int folder = is_saved || !crawl ? -1 : sm_index_open_writable_folder(crawl, path);
    if (is_saved) {
        /* The usual case, which takes no lock. */
    } else if (folder < 0 || !take_turn(folder)) {
        status = build(part, sm_file_temp_dir(), error);
    } else if (!(is_saved = load(index, folder, part, state))) {
        remove_part(folder, part);
        status = build(part, path, error);
        is_saved = status == SM_OK && save(index, folder, part, state, mode_of_pages(crawl));
    }
    sm_file_close(folder);
    index->crawl = is_saved ? crawl : NULL;
    return status;
}

sm_status sm_index_open(sm_index *index, sm_list crawls, const sm_index_part *part, sm_error *error)
{
    uint64_t files =
        crawls.count == 1 && is_crawl_folder(crawls.items[0]) ? sm_index_state(crawls.items[0]) : 0;
    sm_status status = part->open(part->context, error);
    return status == SM_OK ? open_part(index, files ? crawls.items[0] : NULL, files, part, error)
                           : status;
}

sm_status sm_index_derive(sm_index *index, const sm_index *base, const sm_index_part *part,
                          sm_error *error)
{
    return open_part(index, base->crawl, base->checksum, part, error);
}

void sm_index_deinit(sm_index *index)
{
    for (size_t i = 0; i < SM_COUNT(index->maps); i++) {
        if (index->maps[i].ptr)
            munmap((void *)index->maps[i].ptr, index->maps[i].len);
    }
    *index = (sm_index){0};
}

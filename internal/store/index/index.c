#include "store/index/index.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/thread.h"
#include "store/index/place.h"
#include "store/stored.h"

#define DRAFT_NAME "draft"

enum {
    ALIGNMENT = 64,
    LARGE_BYTES = 4 << 20, /* worth a thread */
};

/* The arrays follow, each at a multiple of ALIGNMENT. Numbers are in the machine's own order. */
typedef struct header {
    uint64_t state;
    uint64_t checksum;
    uint64_t lens[SM_INDEX_MAX_ARRAYS];
} header;

static uint64_t padding_after(uint64_t len)
{
    return -len % ALIGNMENT;
}

/* Any write to a file changes its ctime, which unlike its mtime cannot be put back. */
static uint64_t add_file_state(uint64_t state, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return sm_hash_pair(state, 0);
    const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_ctim.tv_sec,
                              (uint64_t)file.st_ctim.tv_nsec};
    return sm_hash_in(state, (sm_str){(const char *)facts, sizeof facts});
}

uint64_t sm_index_state(const char *crawl)
{
    struct stat entry;
    if (stat(crawl, &entry) != 0 || !S_ISDIR(entry.st_mode))
        return add_file_state(0, crawl);
    sm_stored stored;
    uint64_t state = 0;
    bool has_paths = sm_stored_init(&stored, sm_str_of(crawl), NULL) == SM_OK;
    for (sm_stored_file file = 0; has_paths && file <= SM_FILE_MANIFEST; file++)
        state = add_file_state(state, stored.paths[file]);
    sm_stored_deinit(&stored);
    return state;
}

static bool is_crawl_folder(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", name, sm_stored_name(SM_FILE_MANIFEST));
    return strcmp(name, "-") != 0 && access(path, F_OK) == 0;
}

/*
 * Reading gigabytes for their checksum would delay every command. So a file that is known to be
 * sound gets this number as the nanoseconds of its mtime. Any write changes those, and a restart of
 * the machine, which may have lost what was not yet on the disk, changes the number. -1 if unknown.
 */
static long seal_of(const header *head, const struct stat *file)
{
    sm_buf boot = {0};
    bool is_known = sm_file_read("/proc/sys/kernel/random/boot_id", 4096, &boot, NULL) == SM_OK;
    uint64_t hash = sm_hash_in(sm_hash_pair(file->st_ino, (uint64_t)file->st_size),
                               (sm_str){(const char *)head, sizeof *head});
    hash = sm_hash_in(hash, sm_buf_str(&boot));
    sm_buf_deinit(&boot);
    return is_known ? (long)(hash % 1000000000) : -1;
}

static void seal(int fd, const header *head)
{
    struct stat file;
    if (fstat(fd, &file) == 0)
        futimens(fd, (struct timespec[]){{.tv_nsec = UTIME_OMIT},
                                         {file.st_mtim.tv_sec, seal_of(head, &file)}});
}

static uint64_t checksum_of(const sm_index_part *part, uint64_t state, const sm_str *arrays)
{
    for (size_t i = 0; part->arrays[i]; i++)
        state = sm_hash_in(state, arrays[i]);
    return state;
}

/* Sets `arrays` to their places in a saved part. False if that is stale or damaged. */
static bool verify(int fd, const struct stat *file, const header *head, const sm_index_part *part,
                   sm_str *arrays)
{
    uint64_t size = (uint64_t)file->st_size;
    uint64_t offset = sizeof *head;
    for (size_t i = 0; part->arrays[i]; i++) {
        offset += padding_after(offset);
        if (offset > size || head->lens[i] > size - offset)
            return false;
        arrays[i] = (sm_str){(const char *)head + offset, head->lens[i]};
        offset += head->lens[i];
    }
    if (file->st_mtim.tv_nsec == seal_of(head, file))
        return true;
    if (checksum_of(part, head->state, arrays) != head->checksum)
        return false;
    seal(fd, head);
    return true;
}

static bool load(sm_index *index, int folder, const sm_index_part *part, uint64_t state)
{
    int fd = openat(folder, part->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat file;
    size_t size = fstat(fd, &file) == 0 ? (size_t)file.st_size : 0;
    void *map = size < sizeof(header) ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    const header *head = map;
    sm_str arrays[SM_INDEX_MAX_ARRAYS] = {0};
    bool is_sound =
        map != MAP_FAILED && head->state == state && verify(fd, &file, head, part, arrays);
    close(fd);
    if (!is_sound && map != MAP_FAILED)
        munmap(map, size);
    if (!is_sound)
        return false;
    *index = (sm_index){map, size, .checksum = head->checksum};
    for (size_t i = 0; part->arrays[i]; i++) {
        sm_buf_deinit(part->arrays[i]);
        *part->arrays[i] = (sm_buf){(char *)map + (arrays[i].ptr - (char *)map), arrays[i].len,
                                    arrays[i].len, .storage = SM_BUF_BORROWED};
    }
    return true;
}

typedef struct saving {
    const sm_index_part *part;
    sm_str arrays[SM_INDEX_MAX_ARRAYS];
    header head;
    int fd;
    bool is_written;
} saving;

static bool write_arrays(const saving *self)
{
    static const char zeros[sizeof(header) + ALIGNMENT];
    sm_str last = {zeros, sizeof(header)};
    bool written = sm_file_write(self->fd, last, DRAFT_NAME, NULL) == SM_OK;
    for (size_t i = 0; written && self->part->arrays[i]; i++) {
        sm_str padding = {zeros, padding_after(last.len)};
        last = self->arrays[i];
        written = sm_file_write(self->fd, padding, DRAFT_NAME, NULL) == SM_OK &&
                  sm_file_write(self->fd, last, DRAFT_NAME, NULL) == SM_OK;
    }
    return written;
}

static void write_or_sum(void *context, size_t worker, size_t index)
{
    (void)worker;
    saving *self = context;
    if (index)
        self->head.checksum = checksum_of(self->part, self->head.state, self->arrays);
    else
        self->is_written = write_arrays(self);
}

/* A failure costs only the next command's time. The checksum makes a sync needless. */
static bool save(sm_index *index, int folder, const sm_index_part *part, uint64_t state,
                 mode_t mode)
{
    saving self = {.part = part, .head.state = state};
    self.fd = openat(folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (self.fd < 0)
        return false;
    size_t size = 0;
    for (size_t i = 0; part->arrays[i]; i++) {
        self.arrays[i] = sm_buf_str(part->arrays[i]);
        size += self.head.lens[i] = self.arrays[i].len;
    }
    sm_run_tasks(2, size < LARGE_BYTES ? 1 : sm_worker_count(), write_or_sum, &self);
    index->checksum = self.head.checksum;
    bool is_whole =
        self.is_written && pwrite(self.fd, &self.head, sizeof self.head, 0) == sizeof self.head;
    seal(self.fd, &self.head);
    if (close(self.fd) == 0 && is_whole && renameat(folder, DRAFT_NAME, folder, part->name) == 0)
        return true;
    unlinkat(folder, DRAFT_NAME, 0);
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
    int fd;
    if (sm_file_open_scratch(dir, &fd, NULL) == SM_OK)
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
    if (folder >= 0)
        close(folder);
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
        unlinkat(folder, DRAFT_NAME, 0);
        unlinkat(folder, part->name, 0);
        status = build(part, path, error);
        is_saved = status == SM_OK && save(index, folder, part, state, mode_of_pages(crawl));
    }
    if (folder >= 0)
        close(folder);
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
    if (index->map)
        munmap(index->map, index->size);
    *index = (sm_index){0};
}

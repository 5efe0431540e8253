#include "store/index/index.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "store/stored.h"

#define DRAFT_NAME "draft"

enum {
    ALIGNMENT = 64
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

/* Sets `arrays` to their places in a saved part. False if that is stale or damaged. */
static bool verify(sm_str file, const sm_index_part *part, uint64_t state, sm_str *arrays)
{
    const header *head = (const void *)file.ptr;
    uint64_t offset = sizeof *head;
    uint64_t checksum = state;
    if (head->state != state)
        return false;
    for (size_t i = 0; part->arrays[i]; i++) {
        offset += padding_after(offset);
        if (offset > file.len || head->lens[i] > file.len - offset)
            return false;
        arrays[i] = (sm_str){file.ptr + offset, head->lens[i]};
        checksum = sm_hash_in(checksum, arrays[i]);
        offset += head->lens[i];
    }
    return checksum == head->checksum;
}

static bool load(sm_index *index, int folder, const sm_index_part *part, uint64_t state)
{
    int fd = openat(folder, part->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat file;
    size_t size = fstat(fd, &file) == 0 ? (size_t)file.st_size : 0;
    void *map = size < sizeof(header) ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
    if (map == MAP_FAILED)
        return false;
    *index = (sm_index){map, size};
    sm_str arrays[SM_INDEX_MAX_ARRAYS] = {0};
    if (!verify((sm_str){map, size}, part, state, arrays)) {
        sm_index_deinit(index);
        return false;
    }
    for (size_t i = 0; part->arrays[i]; i++) {
        sm_buf_deinit(part->arrays[i]);
        *part->arrays[i] = (sm_buf){(char *)map + (arrays[i].ptr - (char *)map), arrays[i].len,
                                    arrays[i].len, .storage = SM_BUF_BORROWED};
    }
    return true;
}

static bool write_arrays(int fd, const sm_index_part *part, uint64_t state)
{
    static const char zeros[ALIGNMENT];
    header head = {.state = state, .checksum = state};
    for (size_t i = 0; part->arrays[i]; i++) {
        head.lens[i] = part->arrays[i]->len;
        head.checksum = sm_hash_in(head.checksum, sm_buf_str(part->arrays[i]));
    }
    sm_str last = {(const char *)&head, sizeof head};
    bool written = sm_file_write(fd, last, DRAFT_NAME, NULL) == SM_OK;
    for (size_t i = 0; written && part->arrays[i]; i++) {
        sm_str padding = {zeros, padding_after(last.len)};
        last = sm_buf_str(part->arrays[i]);
        written = sm_file_write(fd, padding, DRAFT_NAME, NULL) == SM_OK &&
                  sm_file_write(fd, last, DRAFT_NAME, NULL) == SM_OK;
    }
    return written;
}

/* A failure costs only the next command's time. The checksum makes a sync needless. */
static void save(int folder, const sm_index_part *part, uint64_t state, mode_t mode)
{
    int fd = openat(folder, DRAFT_NAME, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0)
        return;
    bool written = write_arrays(fd, part, state);
    if (close(fd) != 0 || !written || renameat(folder, DRAFT_NAME, folder, part->name) != 0)
        unlinkat(folder, DRAFT_NAME, 0);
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
    if (faccessat(folder, ".", W_OK, AT_EACCESS) != 0)
        return false;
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

sm_status sm_index_open(sm_index *index, sm_list crawls, const sm_index_part *part, sm_error *error)
{
    uint64_t files =
        crawls.count == 1 && is_crawl_folder(crawls.items[0]) ? sm_index_state(crawls.items[0]) : 0;
    uint64_t state = sm_hash_in(sm_hash_pair(files, part->format), SM_STR(SM_VERSION));
    sm_status status = part->open(part->context, error);
    if (status != SM_OK)
        return status;

    char path[PATH_MAX];
    int folder = -1;
    if (files) {
        snprintf(path, sizeof path, "%s/" SM_INDEX_FOLDER, crawls.items[0]);
        if (!part->scratch_dir)
            mkdir(path, 0777);
        folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    }
    if (folder >= 0 && load(index, folder, part, state)) {
        /* The usual case, which takes no lock. */
    } else if (folder < 0 || part->scratch_dir || !take_turn(folder)) {
        status = build(part, part->scratch_dir ? part->scratch_dir : sm_file_temp_dir(), error);
    } else if (!load(index, folder, part, state)) {
        unlinkat(folder, DRAFT_NAME, 0);
        unlinkat(folder, part->name, 0);
        status = build(part, path, error);
        if (status == SM_OK)
            save(folder, part, state, mode_of_pages(crawls.items[0]));
    }
    if (folder >= 0)
        close(folder);
    return status;
}

void sm_index_deinit(sm_index *index)
{
    if (index->map)
        munmap(index->map, index->size);
    *index = (sm_index){0};
}

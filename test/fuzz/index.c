/* However a saved part of an index is damaged, opening it gives the arrays that it was built with.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "store/files/stored.h"
#include "store/index/index.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PART SM_INDEX_FOLDER "/part"

static const char *const contents[] = {"the first array", "", "another"};
static char folder[] = "/tmp/sitemapper-fuzz-XXXXXX";
static int folder_fd;

static void remove_folder(void)
{
    unlinkat(folder_fd, PART, 0);
    unlinkat(folder_fd, PART ".0", 0);
    unlinkat(folder_fd, SM_INDEX_FOLDER, AT_REMOVEDIR);
    unlinkat(folder_fd, sm_stored_name(SM_FILE_METADATA), 0);
    rmdir(folder);
}

static int open_in_folder(const char *name)
{
    int fd = openat(folder_fd, name, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        abort();
    return fd;
}

static sm_status open_crawl(void *arrays, sm_error *error)
{
    (void)arrays, (void)error;
    return SM_OK;
}

static sm_status build(void *arrays, const char *scratch_dir, sm_error *error)
{
    (void)scratch_dir, (void)error;
    for (size_t i = 0; i < SM_COUNT(contents); i++)
        sm_buf_add_text((sm_buf *)arrays + i, contents[i]);
    return SM_OK;
}

/* Leaves a sound part in the folder. */
static void open_and_compare(void)
{
    sm_buf arrays[SM_COUNT(contents)] = {0};
    sm_index_part part = {"part", 1, {arrays, arrays + 1, arrays + 2}, open_crawl, build, arrays};
    sm_index index = {0};
    if (sm_index_open(&index, (sm_list){(const char *[]){folder}, 1}, &part, NULL) != SM_OK ||
        !index.crawl)
        abort();
    for (size_t i = 0; i < SM_COUNT(contents); i++) {
        if (!sm_str_equal(sm_buf_str(&arrays[i]), sm_str_of(contents[i])))
            abort();
        sm_buf_deinit(&arrays[i]);
    }
    sm_index_deinit(&index);
}

/*
 * Each three bytes are a place and a value to write there. One more byte cuts the file short, and
 * two more put the input in a file where an array may lie apart.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder_fd) {
        if (!mkdtemp(folder) || atexit(remove_folder) != 0)
            abort();
        folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        close(open_in_folder(sm_stored_name(SM_FILE_METADATA)));
    }
    unlinkat(folder_fd, PART, 0);
    open_and_compare();
    int fd = open_in_folder(PART), apart = open_in_folder(PART ".0");
    bool is_done = true;
    for (const uint8_t *at = data; at + 3 <= data + size; at += 3)
        is_done &= pwrite(fd, at + 2, 1, at[0] + at[1] % 4 * 256) == 1;
    is_done &= size % 3 != 1 || ftruncate(fd, (off_t)2 * data[size - 1]) == 0;
    is_done &= size % 3 != 2 || write(apart, data, size) >= 0;
    if (!is_done)
        abort();
    close(fd);
    close(apart);
    open_and_compare();
    return 0;
}

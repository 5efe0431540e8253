#include "crawl/visited/backing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

static bool is_on_disk(const sm_backing *backing)
{
    return backing->fd >= 0;
}

sm_status sm_backing_init(sm_backing *backing, const char *dir, sm_error *error)
{
    *backing = (sm_backing){.fd = -1};
    return dir ? sm_file_open_scratch(dir, &backing->fd, error) : SM_OK;
}

void sm_backing_deinit(sm_backing *backing)
{
    if (is_on_disk(backing))
        close(backing->fd);
}

static sm_status map_memory(sm_mapping *region, sm_error *error)
{
    region->bytes = mmap(NULL, region->size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return region->bytes == MAP_FAILED ? sm_fail_memory(error) : SM_OK;
}

static sm_status map_file(sm_backing *backing, sm_mapping *region, sm_error *error)
{
    /* With its blocks reserved, a full disk is an error here and not a SIGBUS later. */
    region->offset = backing->end;
    do
        errno = posix_fallocate(backing->fd, region->offset, (off_t)region->size);
    while (errno == EINTR);
    if (errno)
        return sm_fail_errno(error, "grow", "the visited set's file");

    region->bytes =
        mmap(NULL, region->size, PROT_READ | PROT_WRITE, MAP_SHARED, backing->fd, region->offset);
    if (region->bytes == MAP_FAILED)
        return sm_fail_errno(error, "map", "the visited set's file");
    backing->end += (off_t)region->size;

    /* Otherwise one slot's neighbours are read, dirtied and written back along with it. */
    madvise(region->bytes, region->size, MADV_RANDOM);
    return SM_OK;
}

sm_status sm_backing_map(sm_backing *backing, size_t size, sm_mapping *out, sm_error *error)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    *out = (sm_mapping){.size = (size + page - 1) / page * page};
    return is_on_disk(backing) ? map_file(backing, out, error) : map_memory(out, error);
}

void sm_backing_read_ahead(const sm_backing *backing, sm_mapping region)
{
    if (is_on_disk(backing) && region.bytes)
        madvise(region.bytes, region.size, MADV_SEQUENTIAL);
}

void sm_backing_unmap(const sm_backing *backing, sm_mapping region)
{
    if (!region.bytes)
        return;
    munmap(region.bytes, region.size);

    /* This also spares writing its dirty pages. Where it is unsupported the file just stays big. */
    if (is_on_disk(backing))
        fallocate(backing->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, region.offset,
                  (off_t)region.size);
}

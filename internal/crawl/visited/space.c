#include "crawl/visited/space.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

static bool is_on_disk(const sm_space *space)
{
    return space->fd >= 0;
}

sm_status sm_space_init(sm_space *space, const char *dir, sm_error *error)
{
    *space = (sm_space){.fd = -1};
    return dir ? sm_file_open_scratch(dir, &space->fd, error) : SM_OK;
}

void sm_space_deinit(sm_space *space)
{
    if (is_on_disk(space))
        close(space->fd);
}

static sm_status map_memory(sm_region *region, sm_error *error)
{
    region->bytes = mmap(NULL, region->size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return region->bytes == MAP_FAILED ? sm_fail_memory(error) : SM_OK;
}

static sm_status map_file(sm_space *space, sm_region *region, sm_error *error)
{
    /* With its blocks reserved, a full disk is an error here and not a SIGBUS later. */
    region->offset = space->end;
    do
        errno = posix_fallocate(space->fd, region->offset, (off_t)region->size);
    while (errno == EINTR);
    if (errno)
        return sm_fail_errno(error, "grow", "the visited set's file");

    region->bytes =
        mmap(NULL, region->size, PROT_READ | PROT_WRITE, MAP_SHARED, space->fd, region->offset);
    if (region->bytes == MAP_FAILED)
        return sm_fail_errno(error, "map", "the visited set's file");
    space->end += (off_t)region->size;

    /* Otherwise one slot's neighbours are read, dirtied and written back along with it. */
    madvise(region->bytes, region->size, MADV_RANDOM);
    return SM_OK;
}

sm_status sm_space_take(sm_space *space, size_t size, sm_region *out, sm_error *error)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    *out = (sm_region){.size = (size + page - 1) / page * page};
    return is_on_disk(space) ? map_file(space, out, error) : map_memory(out, error);
}

void sm_space_read_ahead(const sm_space *space, sm_region region)
{
    if (is_on_disk(space) && region.bytes)
        madvise(region.bytes, region.size, MADV_SEQUENTIAL);
}

void sm_space_give_back(const sm_space *space, sm_region region)
{
    if (!region.bytes)
        return;
    munmap(region.bytes, region.size);

    /* This also spares writing its dirty pages. Where it is unsupported the file just stays big. */
    if (is_on_disk(space))
        fallocate(space->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, region.offset,
                  (off_t)region.size);
}

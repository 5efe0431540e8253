#include "download/mirror/ledger.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

#define FILE_NAME "ledger"

typedef struct sm_ledger_row {
    sm_ledger_entry entry;
    UT_hash_handle hh;
} row;

uint64_t sm_ledger_identify(const char *path, const struct stat *file)
{
    int64_t facts[] = {file->st_size, file->st_mtim.tv_sec, file->st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, sm_hash(sm_str_of(path)));
}

static row *find_row(const sm_ledger *ledger, uint64_t file)
{
    row *found;
    HASH_FIND(hh, ledger->rows, &file, sizeof file, found);
    return found;
}

const sm_ledger_entry *sm_ledger_find(const sm_ledger *ledger, uint64_t file)
{
    const row *found = find_row(ledger, file);
    return found ? &found->entry : NULL;
}

static bool remember(sm_ledger *ledger, sm_ledger_entry entry)
{
    row *known = find_row(ledger, entry.file);
    row *item = known ? known : sm_arena_alloc(&ledger->arena, 1, sizeof *item);
    if (!item)
        return false;
    item->entry = entry;
    if (!known)
        HASH_ADD(hh, ledger->rows, entry.file, sizeof entry.file, item);
    return item->hh.tbl;
}

/* An entry that a full disk cut short is dropped, or it would shift all that follow. */
static sm_status load(sm_ledger *ledger, sm_error *error)
{
    sm_ledger_entry batch[1024];
    off_t whole = 0;
    ssize_t got;
    while ((got = pread(ledger->fd, batch, sizeof batch, whole)) >= (ssize_t)sizeof *batch) {
        for (size_t i = 0; i < (size_t)got / sizeof *batch; i++, whole += sizeof *batch) {
            if (!remember(ledger, batch[i]))
                return sm_fail_memory(error);
        }
    }
    if (got < 0 || (got > 0 && ftruncate(ledger->fd, whole) != 0))
        return sm_fail_errno(error, "read", ledger->path);
    return SM_OK;
}

sm_status sm_ledger_open(sm_ledger *ledger, int folder, const char *folder_path, sm_error *error)
{
    *ledger = (sm_ledger){.fd = -1};
    snprintf(ledger->path, sizeof ledger->path, "%s/" FILE_NAME, folder_path);
    int flags = O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
    ledger->fd = openat(folder, FILE_NAME, flags, 0666);
    return ledger->fd >= 0 ? load(ledger, error) : sm_fail_errno(error, "write", ledger->path);
}

void sm_ledger_close(sm_ledger *ledger)
{
    if (ledger->fd >= 0)
        close(ledger->fd);
    HASH_CLEAR(hh, ledger->rows);
    sm_arena_deinit(&ledger->arena);
}

sm_status sm_ledger_add(const sm_ledger *ledger, const sm_ledger_entry *entries, size_t count,
                        sm_error *error)
{
    sm_str bytes = {(const char *)entries, count * sizeof *entries};
    return sm_file_write(ledger->fd, bytes, ledger->path, error);
}

#include "download/mirror/ledger.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"

#define FILE_NAME "ledger"

uint64_t sm_ledger_identify(const char *path, const struct stat *file)
{
    int64_t facts[] = {file->st_size, file->st_mtim.tv_sec, file->st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, sm_hash(sm_str_of(path)));
}

static sm_str key_of(const uint64_t *file)
{
    return (sm_str){(const char *)file, sizeof *file};
}

const sm_ledger_entry *sm_ledger_find(const sm_ledger *ledger, uint64_t file)
{
    uint32_t id = sm_url_table_find(&ledger->known, key_of(&file));
    return id == SM_NO_URL ? NULL : sm_url_table_row(&ledger->known, id);
}

/* An entry that a full disk cut short is dropped, or it would shift all that follow. */
static sm_status load(sm_ledger *ledger, sm_error *error)
{
    sm_ledger_entry batch[1024];
    off_t whole = 0;
    ssize_t got;
    while ((got = pread(ledger->fd, batch, sizeof batch, whole)) >= (ssize_t)sizeof *batch) {
        for (size_t i = 0; i < (size_t)got / sizeof *batch; i++, whole += sizeof *batch) {
            uint32_t id = sm_url_table_add(&ledger->known, key_of(&batch[i].file));
            if (id == SM_NO_URL)
                return sm_fail_memory(error);
            *(sm_ledger_entry *)sm_url_table_row(&ledger->known, id) = batch[i];
        }
    }
    if (got < 0 || (got > 0 && ftruncate(ledger->fd, whole) != 0))
        return sm_fail_errno(error, "read", ledger->path);
    return SM_OK;
}

sm_status sm_ledger_open(sm_ledger *ledger, int folder, const char *folder_path, sm_error *error)
{
    static const sm_ledger_entry blank;
    *ledger = (sm_ledger){.fd = -1, .known = SM_URL_TABLE(blank)};
    snprintf(ledger->path, sizeof ledger->path, "%s/" FILE_NAME, folder_path);
    int flags = O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
    ledger->fd = openat(folder, FILE_NAME, flags, 0666);
    return ledger->fd >= 0 ? load(ledger, error) : sm_fail_errno(error, "write", ledger->path);
}

void sm_ledger_close(sm_ledger *ledger)
{
    if (ledger->fd >= 0)
        close(ledger->fd);
    sm_url_table_deinit(&ledger->known);
}

sm_status sm_ledger_add(const sm_ledger *ledger, const sm_ledger_entry *entries, size_t count,
                        sm_error *error)
{
    sm_str bytes = {(const char *)entries, count * sizeof *entries};
    return sm_file_write(ledger->fd, bytes, ledger->path, error);
}

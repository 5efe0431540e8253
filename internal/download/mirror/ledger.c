#include "download/mirror/ledger.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "parse/url/url.h"

#define FILE_NAME "ledger"

typedef struct pair {
    uint64_t key;
    uint64_t value;
} pair;

uint64_t sm_ledger_identify(sm_str path, const struct stat *file)
{
    int64_t facts[] = {file->st_size, file->st_mtim.tv_sec, file->st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, sm_hash(path));
}

uint64_t sm_ledger_source(const char *url, sm_str less, sm_str more)
{
    sm_str text = sm_str_of(url);
    sm_str_cut(&text, ':');
    SM_SCOPED(sm_buf) plain = {0};
    sm_url_percent_decode(text, &plain);
    if (sm_str_ends_with(sm_buf_str(&plain), less))
        plain.len -= less.len;
    sm_buf_add(&plain, more);
    uint64_t source = sm_hash(plain.failed ? text : sm_buf_str(&plain));
    return source | 1;
}

static sm_str bytes_of(const uint64_t *key)
{
    return (sm_str){(const char *)key, sizeof *key};
}

static const uint64_t *find_value(const sm_ledger *ledger, uint64_t key)
{
    uint32_t id = sm_url_table_find(&ledger->known, bytes_of(&key));
    return id == SM_NO_URL ? NULL : sm_url_table_row(&ledger->known, id);
}

sm_ledger_entry sm_ledger_find(const sm_ledger *ledger, uint64_t file)
{
    const uint64_t *version_hash = find_value(ledger, file);
    const uint64_t *source = find_value(ledger, ~file);
    return version_hash ? (sm_ledger_entry){file, *version_hash, source ? *source : 0}
                        : (sm_ledger_entry){0};
}

/* A pair that a full disk cut short is dropped, or it would shift all that follow. */
static sm_status load(sm_ledger *ledger, bool to_write, sm_error *error)
{
    pair batch[1024];
    off_t whole = 0;
    ssize_t got;
    while ((got = pread(ledger->fd, batch, sizeof batch, whole)) >= (ssize_t)sizeof *batch) {
        for (size_t i = 0; i < (size_t)got / sizeof *batch; i++, whole += sizeof *batch) {
            uint32_t id = sm_url_table_add(&ledger->known, bytes_of(&batch[i].key));
            if (id == SM_NO_URL)
                return sm_fail_memory(error);
            *(uint64_t *)sm_url_table_row(&ledger->known, id) = batch[i].value;
        }
    }
    if (got < 0 || (got > 0 && to_write && ftruncate(ledger->fd, whole) != 0))
        return sm_fail_errno(error, "read", ledger->path);
    return SM_OK;
}

sm_status sm_ledger_open(sm_ledger *ledger, int folder, const char *folder_path, bool to_write,
                         sm_error *error)
{
    static const uint64_t no_value;
    *ledger = (sm_ledger){.fd = -1, .known = SM_URL_TABLE(no_value)};
    snprintf(ledger->path, sizeof ledger->path, "%s/" FILE_NAME, folder_path);
    int flags = to_write ? O_RDWR | O_APPEND | O_CREAT : O_RDONLY;
    ledger->fd = openat(folder, FILE_NAME, flags | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (ledger->fd >= 0)
        return load(ledger, to_write, error);
    return to_write ? sm_fail_errno(error, "write", ledger->path) : SM_OK;
}

void sm_ledger_close(sm_ledger *ledger)
{
    sm_file_close(ledger->fd);
    sm_url_table_deinit(&ledger->known);
}

sm_status sm_ledger_add(const sm_ledger *ledger, const sm_ledger_entry *entries, size_t count,
                        sm_error *error)
{
    pair pairs[2 * SM_MAX_ENTRIES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = (pair){entries[i].file, entries[i].version_hash};
        pairs[2 * i + 1] = (pair){~entries[i].file, entries[i].source};
    }
    sm_str bytes = {(const char *)pairs, 2 * count * sizeof *pairs};
    return sm_file_write(ledger->fd, bytes, ledger->path, error);
}

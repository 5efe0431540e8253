/*
 * The files that sitemapper wrote in a folder, each known by path, size and modification time, so
 * that an edited one is no longer ours.
 *
 * The ledger only grows, and a file is entered before it takes its place: whenever a run is killed,
 * what is there is known, be it the old copy or the new.
 *
 * On disk it is pairs of 64-bit numbers, a key and a value, and the last value of a key counts. An
 * entry is the pairs (file, version_hash) and (~file, source). Release 0.1 wrote only the first.
 */
#ifndef SM_MIRROR_LEDGER_H
#define SM_MIRROR_LEDGER_H

#include <limits.h>
#include <sys/stat.h>

#include "base/url_table.h"

enum {
    SM_MAX_ENTRIES_AT_ONCE = 32
};

typedef struct sm_ledger_entry {
    uint64_t file;         /* see sm_ledger_identify */
    uint64_t version_hash; /* see sm_version_hash */
    uint64_t source;       /* see sm_ledger_source; 0 if it is not known */
} sm_ledger_entry;

typedef struct sm_ledger {
    int fd;              /* negative until it is open */
    char path[PATH_MAX]; /* for messages */
    sm_url_table known;  /* the values that earlier runs left, by the bytes of their keys */
} sm_ledger;

/*
 * `folder_path` is for messages. To read, the ledger need not exist. sm_ledger_close must follow,
 * also after a failure.
 */
sm_status sm_ledger_open(sm_ledger *ledger, int folder, const char *folder_path, bool to_write,
                         sm_error *error);
void sm_ledger_close(sm_ledger *ledger);

uint64_t sm_ledger_identify(sm_str path, const struct stat *file);

/*
 * A hash of `url` that ignores its scheme and escapes. The decoded ending `less` is first replaced
 * by `more`.
 */
uint64_t sm_ledger_source(const char *url, sm_str less, sm_str more);

/* The entry that an earlier run wrote, or a zeroed one. Any thread may call this and the next. */
sm_ledger_entry sm_ledger_find(const sm_ledger *ledger, uint64_t file);

sm_status sm_ledger_add(const sm_ledger *ledger, const sm_ledger_entry *entries, size_t count,
                        sm_error *error);

#endif

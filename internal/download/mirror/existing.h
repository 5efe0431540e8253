/* What is already at a file's path, and whether the file may take its place. */
#ifndef SM_MIRROR_EXISTING_H
#define SM_MIRROR_EXISTING_H

#include "download/mirror/destination.h"
#include "sitemapper/download.h"

#define SM_FROM_ANOTHER_URL "%s exists, and came from another URL (see --replace and --full-path)"

typedef enum sm_existing_kind {
    SM_EXISTING_NOTHING,
    SM_EXISTING_COPY,           /* of this URL, or any file under --replace */
    SM_EXISTING_UNKNOWN_SOURCE, /* ours, but the ledger does not say from which URL */
    SM_EXISTING_OTHER_SOURCE,   /* ours, from another URL: only the same bytes may replace it */
    SM_EXISTING_OBSTACLE,       /* our file where a folder must be, or the reverse */
} sm_existing_kind;

typedef struct sm_existing {
    sm_existing_kind kind;
    sm_ledger_entry entry; /* zeroed unless it is a file of ours that may be this URL's */
    int64_t size;
    size_t path_bytes; /* how much of the path names it */
} sm_existing;

/* False if the file may not be written. `why` may be NULL. */
bool sm_existing_inspect(const sm_destination *dest, const sm_download_file *file, sm_existing *out,
                         sm_error *why);

/*
 * Moves the partial file `name`, which `fd` has open, to the file's path in one step. Whatever it
 * displaces that may not be an older copy of it is kept in the state folder.
 */
bool sm_existing_replace(sm_destination *dest, const sm_download_file *file, const char *name,
                         int fd, sm_error *why);

#endif

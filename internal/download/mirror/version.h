/* Which version of a file a reply carries. */
#ifndef SM_MIRROR_VERSION_H
#define SM_MIRROR_VERSION_H

#include "net/fetch/response.h"

/* A validator that is missing, too long or not plain text is empty. */
typedef struct sm_file_version {
    char etag[160];
    char modified[48];
    int64_t size; /* of the whole file; -1 when not announced */
} sm_file_version;

/* `offset` is where the body lies in the file. False for a 206 that does not say. */
bool sm_version_read(const sm_response *response, sm_file_version *out, int64_t *offset);

/* What If-Range may carry. NULL if pieces of this version cannot be told from another's. */
const char *sm_version_validator(const sm_file_version *version);

/* Whether a 206, which may leave out a validator, continues `whole`. */
bool sm_version_continues(const sm_file_version *whole, const sm_file_version *piece);

/* Equal for the same version of the same URL. 0 if there is no way to tell. */
uint64_t sm_version_hash(const sm_file_version *version, sm_str url);

#endif

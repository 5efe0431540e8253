#include "download/mirror/version.h"

#include "base/hash.h"

#define MAX_FILE_BYTES (INT64_MAX / 4)

static void copy_validator(char *out, size_t room, sm_str value)
{
    for (size_t i = 0; i < value.len; i++) {
        if ((unsigned char)value.ptr[i] < ' ')
            return;
    }
    if (value.len && value.len < room)
        memcpy(out, value.ptr, value.len);
}

/* "bytes FIRST-LAST/SIZE" */
static bool read_range(sm_str range, int64_t *offset, int64_t *size)
{
    uint64_t first;
    uint64_t whole;
    bool valid = sm_str_equal_nocase(sm_str_cut(&range, ' '), SM_STR("bytes")) &&
                 sm_str_to_u64(sm_str_cut(&range, '-'), &first) && sm_str_cut(&range, '/').len &&
                 sm_str_to_u64(range, &whole) && first < whole && whole <= MAX_FILE_BYTES;
    if (valid) {
        *offset = (int64_t)first;
        *size = (int64_t)whole;
    }
    return valid;
}

bool sm_version_read(const sm_response *response, sm_file_version *out, int64_t *offset)
{
    *out = (sm_file_version){.size = SM_MIN(response->content_length, MAX_FILE_BYTES)};
    *offset = 0;
    copy_validator(out->etag, sizeof out->etag, response->etag);
    copy_validator(out->modified, sizeof out->modified, response->last_modified);
    return response->status != 206 || read_range(response->content_range, offset, &out->size);
}

const char *sm_version_validator(const sm_file_version *version)
{
    if (version->size <= 0)
        return NULL;
    /* A weak tag says that the bytes may differ, and rules out the date (RFC 9110 13.1.5). */
    if (*version->etag)
        return strncmp(version->etag, "W/", 2) != 0 ? version->etag : NULL;
    return *version->modified ? version->modified : NULL;
}

bool sm_version_continues(const sm_file_version *whole, const sm_file_version *piece)
{
    if (whole->size != piece->size)
        return false;
    bool have_etags = *whole->etag && *piece->etag;
    bool have_dates = *whole->modified && *piece->modified;
    if (have_etags && strcmp(whole->etag, piece->etag) != 0)
        return false;
    return have_dates ? strcmp(whole->modified, piece->modified) == 0 : have_etags;
}

uint64_t sm_version_hash(const sm_file_version *version, sm_str url)
{
    if (!*version->etag && !*version->modified)
        return 0;
    return XXH3_64bits_withSeed(version, sizeof *version, sm_hash(url));
}

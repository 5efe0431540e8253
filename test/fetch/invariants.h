/* What must hold whatever a reply's head or a cookie file says. Shared with the fuzzers. */
#ifndef TEST_FETCH_INVARIANTS_H
#define TEST_FETCH_INVARIANTS_H

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "download/mirror/version.h"
#include "net/fetch/cookies.h"

/* A validator goes back to the server in If-Range, where a line break would start a header. */
static inline bool version_is_sound(const sm_response *response)
{
    sm_file_version version;
    int64_t offset;
    if (!sm_version_read(response, &version, &offset))
        return response->status == 206;
    const char *validator = sm_version_validator(&version);
    return (offset == 0 || (offset > 0 && offset < version.size)) &&
           !(validator && strpbrk(validator, "\r\n"));
}

static inline bool head_reads_soundly(sm_str head)
{
    sm_arena arena = {0};
    sm_response response = {.content_length = -1};
    while (head.ptr) {
        sm_str line = sm_str_cut(&head, '\n');
        sm_response_read_header(&response, line, &arena);
    }
    sm_str type = response.content_type;
    bool sound = response.status >= 0 && response.status <= 999 && response.content_length >= -1 &&
                 (!type.ptr ||
                  (sm_str_contains(type, SM_STR("/")) && !sm_str_contains(type, SM_STR(";")))) &&
                 sm_response_retry_after_s(&response) >= 0 && version_is_sound(&response);
    sm_arena_deinit(&arena);
    return sound;
}

static inline sm_status load_cookie_text(sm_cookie_pool *pool, sm_str text, sm_error *error)
{
    int fd = memfd_create("cookies", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    sm_status status = sm_file_write(fd, text, path, error);
    if (status == SM_OK)
        status = sm_cookie_pool_load(pool, path, error);
    close(fd);
    return status;
}

/* The file is refused with a reason, or its cookies can go to libcurl and come back. */
static inline bool cookies_are_refused_or_usable(sm_str text)
{
    sm_cookie_pool pool;
    sm_cookie_jar jar = {0};
    sm_error error = {0};
    sm_cookie_pool_init(&pool);
    bool sound;
    if (load_cookie_text(&pool, text, &error) != SM_OK)
        sound = error.message[0] != '\0';
    else
        sound = sm_cookie_jar_init(&jar, &pool, NULL) == SM_OK &&
                sm_cookie_jar_refresh(&jar, NULL) == SM_OK &&
                sm_cookie_jar_publish(&jar, NULL) == SM_OK;
    sm_cookie_jar_deinit(&jar);
    sm_cookie_pool_deinit(&pool);
    return sound;
}

#endif

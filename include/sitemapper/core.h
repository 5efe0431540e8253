/* The values that every other header uses: slices, identities and errors. */
#ifndef SITEMAPPER_CORE_H
#define SITEMAPPER_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SM_VERSION "0.2.0"

#ifdef __cplusplus
#define SM_API extern "C" __attribute__((visibility("default")))
#else
#define SM_API extern __attribute__((visibility("default")))
#endif

/* The SM_VERSION of the library that is loaded. */
SM_API const char *sm_version(void);

/* Borrowed bytes with no terminator. A NULL `ptr` means absent, which differs from empty. */
typedef struct sm_str {
    const char *ptr;
    size_t len;
} sm_str;

/* The two arguments of printf's "%.*s". */
#define SM_STR_ARG(str) (int)(str).len, ((str).ptr ? (str).ptr : "")

/* Borrowed C strings. */
typedef struct sm_list {
    const char *const *items;
    size_t count;
} sm_list;

/* The MD5 of a normalised URL. */
typedef struct sm_id {
    unsigned char bytes[16];
} sm_id;

typedef enum sm_status {
    SM_OK,
    SM_ERR_USAGE,   /* a setting or argument is wrong, or the folder already holds a crawl */
    SM_ERR_MEMORY,  /* an allocation failed */
    SM_ERR_IO,      /* a file or a service could not be read or written */
    SM_ERR_CLOSED,  /* the reader of an output pipe has gone */
    SM_ERR_FORMAT,  /* input is damaged, or from a newer version */
    SM_ERR_LIMIT,   /* input is past a stated limit */
    SM_ERR_NO_SITE, /* no start URL gave a page, or the site stayed unreachable */
} sm_status;

/* Filled in by any call that fails. Every `sm_error *` parameter may be NULL. */
typedef struct sm_error {
    sm_status status;
    char message[1024]; /* one line, free of control characters */
} sm_error;

/* For a caller that does not know the layout of sm_error. NULL, if memory ran out, is usable. */
SM_API sm_error *sm_error_new(void);
SM_API void sm_error_free(sm_error *error);
SM_API const char *sm_error_message(const sm_error *error);

/* Fills `error` and returns `status`, so that a writer can say `return sm_fail(...)`. */
SM_API sm_status sm_fail(sm_error *error, sm_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif

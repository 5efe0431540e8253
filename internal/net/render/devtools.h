/* The DevTools protocol as it runs over the debugging pipes: JSON texts, each ended by a NUL. */
#ifndef SM_RENDER_DEVTOOLS_H
#define SM_RENDER_DEVTOOLS_H

#include <yajl/yajl_tree.h>

#include "base/buf.h"
#include "base/json.h"

/* A zeroed one is ready once it has its limit. */
typedef struct sm_devtools {
    size_t max_message_bytes; /* a longer message is dropped */
    sm_buf output;
    size_t written;
    sm_buf input; /* the start of a message */
    bool is_dropping;
    int64_t last_id;
} sm_devtools;

/* One of the browser's identifiers. */
typedef struct sm_devtools_id {
    char text[64];
} sm_devtools_id;

/* The message lasts until the call returns. */
typedef void (*sm_devtools_listener)(void *context, yajl_val message);

/* Forgets what was on its way in either direction. */
void sm_devtools_reset(sm_devtools *devtools);

/*
 * Starts a command, for the browser itself if `session` is empty. The caller appends the members
 * of its parameters to the buffer returned, and ends it, which gives the id of its reply.
 */
sm_buf *sm_devtools_begin(sm_devtools *devtools, const char *session, const char *method);
int64_t sm_devtools_end(sm_devtools *devtools);

/* Writes what the pipe will take. False if the browser has gone. */
bool sm_devtools_flush(sm_devtools *devtools, int fd);

/* Takes bytes from the browser, cut anywhere. */
void sm_devtools_feed(sm_devtools *devtools, sm_str bytes, sm_devtools_listener listener,
                      void *context);

bool sm_devtools_is(yajl_val value, const char *path, const char *text);

/* Empty if the message has none, or one that is too long. */
sm_devtools_id sm_devtools_id_at(yajl_val value, const char *path);

#endif

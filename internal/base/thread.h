#ifndef SM_BASE_THREAD_H
#define SM_BASE_THREAD_H

#include <pthread.h>

#include "sitemapper/core.h"

/* Signals stay with the caller's thread, so in the new one a broken pipe is only an error code. */
sm_status sm_thread_start(pthread_t *thread, void *(*run)(void *), void *context, sm_error *error);

/* By the affinity mask and the container's quota. */
size_t sm_usable_cores(void);

#endif

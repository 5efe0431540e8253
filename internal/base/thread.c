#include "base/thread.h"

#include <errno.h>
#include <signal.h>

#include "base/error.h"

sm_status sm_thread_start(pthread_t *thread, void *(*run)(void *), void *context, sm_error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, NULL, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = failure;
    return failure ? sm_fail_errno(error, "start", "a thread") : SM_OK;
}

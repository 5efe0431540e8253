#include "memory/shortage.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MAX_CALLS = 10
};

static _Atomic pid_t process; /* 0 while there is no shortage */
static _Atomic pthread_t spared;
static _Atomic long left;
static _Atomic bool is_lasting;
static void *calls[MAX_CALLS];
static int call_count;

void shortage_spare(pthread_t thread)
{
    spared = thread;
}

void shortage_begin(long granted, bool lasts)
{
    left = granted;
    is_lasting = lasts;
    process = getpid();
}

bool shortage_end(void)
{
    process = 0;
    return left < 0;
}

const char *shortage_place(void)
{
    static char text[MAX_CALLS * sizeof " 0x0123456789abcdef"];
    char *end = text;
    Dl_info object;
    for (int i = 0; i < call_count && dladdr(calls[i], &object); i++)
        end += sprintf(end, " %#tx", (char *)calls[i] - 1 - (char *)object.dli_fbase);
    return text;
}

static bool refuses(void)
{
    if (process != getpid() || pthread_equal(pthread_self(), spared))
        return false;
    long before = left--;
    if (before > 0 || (before < 0 && !is_lasting))
        return false;
    if (before == 0)
        call_count = backtrace(calls, MAX_CALLS);
    errno = ENOMEM;
    return true;
}

/* The assembler names are those that `ld --wrap` gives a meaning. */
#define WRAP(name, parameters, arguments)                                                          \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *wrap_##name parameters __asm__("__wrap_" #name);                                         \
    void *wrap_##name parameters                                                                   \
    {                                                                                              \
        return refuses() ? NULL : real_##name arguments;                                           \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))

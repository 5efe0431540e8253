/*
 * Makes the project's own allocations fail. The linker sends them here (see mk/test.mk), so those
 * of other libraries are not touched, and nor are those of a forked helper process.
 */
#ifndef SM_TEST_SHORTAGE_H
#define SM_TEST_SHORTAGE_H

#include <pthread.h>
#include <stdbool.h>

/* For a thread that belongs to the test, such as a server's. */
void shortage_spare(pthread_t thread);

/* Grants so many allocations and refuses the next; if it `lasts`, all later ones too. */
void shortage_begin(long granted, bool lasts);

/* Says whether an allocation was refused. */
bool shortage_end(void);

/* The calls that led to the first refusal, as addresses for addr2line. */
const char *shortage_place(void);

#endif

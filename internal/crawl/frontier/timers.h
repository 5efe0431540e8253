/* Things to do later, the earliest first: a binary heap. A zeroed one is empty. */
#ifndef SM_FRONTIER_TIMERS_H
#define SM_FRONTIER_TIMERS_H

#include "base/buf.h"

typedef struct sm_timers {
    sm_buf heap;
} sm_timers;

void sm_timers_deinit(sm_timers *timers);

/* False when memory ran out. */
bool sm_timers_add(sm_timers *timers, int64_t due_us, void *item);

/* INT64_MAX when there is none. */
int64_t sm_timers_next_us(const sm_timers *timers);

/* Removes an item that is due; NULL when there is none. */
void *sm_timers_take(sm_timers *timers, int64_t now_us);

#endif

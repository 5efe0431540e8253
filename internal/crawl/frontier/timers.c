#include "crawl/frontier/timers.h"

typedef struct timer {
    int64_t due_us;
    void *item;
} timer;

static timer *heap_of(const sm_timers *timers)
{
    return (timer *)(void *)timers->heap.data;
}

void sm_timers_deinit(sm_timers *timers)
{
    sm_buf_deinit(&timers->heap);
}

bool sm_timers_add(sm_timers *timers, int64_t due_us, void *item)
{
    size_t hole = timers->heap.len / sizeof(timer);
    if (!sm_buf_push(&timers->heap, sizeof(timer)))
        return false;
    timer *heap = heap_of(timers);
    for (; hole > 0 && heap[(hole - 1) / 2].due_us > due_us; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = (timer){due_us, item};
    return true;
}

int64_t sm_timers_next_us(const sm_timers *timers)
{
    return timers->heap.len ? heap_of(timers)->due_us : INT64_MAX;
}

void *sm_timers_take(sm_timers *timers, int64_t now_us)
{
    if (timers->heap.len == 0 || sm_timers_next_us(timers) > now_us)
        return NULL;
    timer *heap = heap_of(timers);
    void *item = heap[0].item;
    timers->heap.len -= sizeof(timer);
    size_t count = timers->heap.len / sizeof(timer);

    timer last = heap[count];
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        if (child + 1 < count && heap[child + 1].due_us < heap[child].due_us)
            child++;
        if (heap[child].due_us >= last.due_us)
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = last;
    return item;
}

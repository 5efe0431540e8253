/* Monotonic time. */
#ifndef SM_BASE_CLOCK_H
#define SM_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define SM_US_PER_MS INT64_C(1000)
#define SM_US_PER_S  INT64_C(1000000)

static inline int64_t sm_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SM_US_PER_S + now.tv_nsec / 1000;
}

static inline struct timespec sm_timespec_of(int64_t time_us)
{
    return (struct timespec){time_us / SM_US_PER_S, time_us % SM_US_PER_S * 1000};
}

#endif

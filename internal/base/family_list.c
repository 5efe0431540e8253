#include "base/family_list.h"

#include <stdlib.h>
#include <string.h>

static int compare_by_pattern(const void *a, const void *b)
{
    return strcmp(((const sm_family *)a)->pattern, ((const sm_family *)b)->pattern);
}

static int compare_by_size(const void *a, const void *b)
{
    const sm_family *first = a, *second = b;
    uint64_t first_size = first->requests + first->skipped;
    uint64_t second_size = second->requests + second->skipped;
    return first_size == second_size ? compare_by_pattern(a, b)
                                     : (first_size < second_size) - (first_size > second_size);
}

size_t sm_family_list_merge(sm_family *families, size_t count)
{
    if (count == 0)
        return 0;
    qsort(families, count, sizeof *families, compare_by_pattern);
    sm_family *last = families;
    for (const sm_family *next = families + 1; next < families + count; next++) {
        if (compare_by_pattern(last, next) != 0) {
            *++last = *next;
            continue;
        }
        last->requests += next->requests;
        last->new_pages += next->new_pages;
        last->led_to += next->led_to;
        last->skipped += next->skipped;
        last->evidence = last->evidence ? last->evidence : next->evidence;
    }
    count = (size_t)(last + 1 - families);
    qsort(families, count, sizeof *families, compare_by_size);
    return count;
}

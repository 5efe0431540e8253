/* Quantities as people read them: printf("%s", cli_size(bytes).text). */
#ifndef CLI_UNITS_H
#define CLI_UNITS_H

#include <stdint.h>

typedef struct cli_quantity {
    char text[32];
} cli_quantity;

cli_quantity cli_count(uint64_t count);   /* 1,234,567 */
cli_quantity cli_rate(double per_second); /* 0.5, 12, 1,200 */
cli_quantity cli_size(uint64_t bytes);    /* 1.2 MB */
cli_quantity cli_duration(uint64_t ms);   /* 0.4 s, 12 min 5 s, 3 h 20 min */

/* The "s" of a plural. */
static inline const char *cli_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif

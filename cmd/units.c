#include "units.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/str.h"

cli_quantity cli_count(uint64_t count)
{
    char digits[24];
    int len = snprintf(digits, sizeof digits, "%" PRIu64, count);
    cli_quantity out = {0};
    char *next = out.text;
    for (int i = 0; i < len; i++) {
        if (i > 0 && (len - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return out;
}

cli_quantity cli_rate(double per_second)
{
    if (per_second >= 10)
        return cli_count((uint64_t)per_second);
    cli_quantity out;
    snprintf(out.text, sizeof out.text, "%.1f", per_second);
    return out;
}

cli_quantity cli_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB", "PB"};
    double size = (double)bytes;
    size_t unit = 0;
    while (size >= 1000 && unit + 1 < SM_COUNT(units)) {
        size /= 1024;
        unit++;
    }
    cli_quantity out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit > 0 && size < 10, size, units[unit]);
    return out;
}

cli_quantity cli_duration(uint64_t ms)
{
    unsigned seconds = (unsigned)SM_MIN(ms / 1000, UINT32_MAX);
    unsigned minutes = seconds / 60;
    cli_quantity out;
    if (minutes == 0)
        snprintf(out.text, sizeof out.text, "%.*f s", seconds ? 1 : 2, (double)ms / 1000);
    else if (minutes < 60)
        snprintf(out.text, sizeof out.text, "%u min %u s", minutes, seconds % 60);
    else
        snprintf(out.text, sizeof out.text, "%u h %u min", minutes / 60, minutes % 60);
    return out;
}

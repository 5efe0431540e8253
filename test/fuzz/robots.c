/* The first line is a target, and the rest a robots.txt. */
#include <stdlib.h>

#include "robots/naive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str text = {(const char *)data, size};
    if (!agrees_with_naive(sm_str_take(text, 256)))
        abort();

    sm_str target = sm_str_cut(&text, '\n');
    sm_robots *robots = sm_robots_parse(text, "sitemapper");
    sm_robots_allows(robots, target);
    double delay_s = sm_robots_crawl_delay_s(robots);
    if (!sm_robots_allows(robots, SM_STR("/robots.txt")) || !(delay_s >= 0 && delay_s < 1e15))
        abort();
    sm_list sitemaps = sm_robots_sitemaps(robots);
    for (size_t i = 0; i < sitemaps.count; i++) {
        if (strpbrk(sitemaps.items[i], "\r\n"))
            abort();
    }
    sm_robots_free(robots);
    return 0;
}

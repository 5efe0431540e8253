/* Pattern matching at its plainest, as a reference for the property test and the fuzzer. */
#ifndef TEST_ROBOTS_NAIVE_H
#define TEST_ROBOTS_NAIVE_H

#include <string.h>

#include "base/buf.h"
#include "parse/robots/robots.h"

static inline bool naive_matches(const char *pattern, const char *path)
{
    if (*pattern == '*')
        return naive_matches(pattern + 1, path) || (*path && naive_matches(pattern, path + 1));
    if (strcmp(pattern, "$") == 0)
        return !*path;
    return !*pattern || (*pattern == *path && naive_matches(pattern + 1, path + 1));
}

/* Builds a path and rules from `dice`, and says whether the real matcher judges them alike. */
static inline bool agrees_with_naive(sm_str dice)
{
    enum {
        PATH_BYTES = 10,
        RULE_BYTES = 8,
    };
    char path[PATH_BYTES + 2] = "/";
    for (size_t i = 0; i < SM_MIN(dice.len, PATH_BYTES); i++)
        path[i + 1] = "aaaabbb/"[dice.ptr[i] & 7] * (dice.ptr[i] % 16 != 15);

    sm_buf file = {0};
    sm_buf_add_text(&file, "User-agent: *\n");
    size_t longest = 0;
    bool want = true;
    for (dice = sm_str_drop(dice, PATH_BYTES); dice.len >= RULE_BYTES;
         dice = sm_str_drop(dice, RULE_BYTES)) {
        char pattern[RULE_BYTES + 2] = {dice.ptr[0] & 32 ? '/' : '*'};
        size_t len = 1 + (dice.ptr[0] & 7);
        for (size_t i = 1; i < len; i++)
            pattern[i] = "aaabb/**"[dice.ptr[i] & 7];
        if (dice.ptr[0] & 8)
            pattern[len++] = '$';
        bool allows = dice.ptr[0] & 16;
        sm_buf_printf(&file, "%s: %s\n", allows ? "Allow" : "Disallow", pattern);
        if ((len > longest || (len == longest && allows)) && naive_matches(pattern, path)) {
            longest = len;
            want = allows;
        }
    }

    sm_robots *robots = sm_robots_parse(sm_buf_str(&file), "sitemapper");
    bool got = sm_robots_allows(robots, sm_str_of(path));
    sm_robots_free(robots);
    sm_buf_deinit(&file);
    return got == want;
}

#endif

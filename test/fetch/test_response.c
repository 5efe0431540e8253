#include <criterion/criterion.h>

#include "net/fetch/response.h"

Test(response, is_a_challenge_if_a_header_says_so)
{
    static const struct {
        const char *status_line;
        const char *header;
        bool is_challenge;
    } rows[] = {
        {"HTTP/2 403", "cf-mitigated: challenge", true},
        {"HTTP/1.1 200 OK", "CF-Mitigated: challenge", true},
        {"HTTP/2 202", "x-amzn-waf-action: challenge", true},
        {"HTTP/2 405", "x-amzn-waf-action: captcha", true},
        {"HTTP/2 429", "x-vercel-mitigated: challenge", true},
        {"HTTP/2 202", "sg-captcha: challenge", true},
        {"HTTP/2 200", "cdn-challenge: true", true},
        {"HTTP/2 403", "X-Sucuri-Block: BBOT65", true},
        {"HTTP/2 401", "x-dd-b: 1", true},
        {"HTTP/2 403", "x-datadome: protected", true},
        {"HTTP/2 429", "x-kpsdk-ct: abc", true},
        {"HTTP/2 200", "x-datadome: protected", false},
        {"HTTP/2 404", "x-datadome: protected", false},
        {"HTTP/2 200", "x-kpsdk-ct: abc", false},
        {"HTTP/2 403", "cf-ray: 8fcb3f8a", false},
        {"HTTP/2 200", "access-control-expose-headers: x-amzn-waf-action", false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_arena arena = {0};
        sm_response response;
        sm_response_read_header(&response, sm_str_of(rows[i].status_line), &arena);
        sm_response_read_header(&response, sm_str_of(rows[i].header), &arena);
        cr_expect_eq(response.is_challenge, rows[i].is_challenge, "%s, %s", rows[i].status_line,
                     rows[i].header);
        sm_arena_deinit(&arena);
    }
}

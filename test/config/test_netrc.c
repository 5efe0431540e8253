#include <criterion/criterion.h>
#include <stdlib.h>

#include "config/netrc.h"

static const char file[] =
    "# machine a.test login commented password out\r\n"
    "MACHINE A.test login ann password #1\r\n"
    "macdef init\r\nmachine b.test login in password macro\r\n\r\n"
    "machine a.test\n\tlogin bob account password password \"two \\\" words\"\n"
    "machine c.test password only\n"
    "default login guest password welcome";

Test(netrc, finds_the_first_entry_that_fits)
{
    static const struct {
        const char *host, *name, *want;
    } rows[] = {
        {"a.test", NULL, "ann:#1"},        {"a.test", "bob", "bob:two \" words"},
        {"b.test", NULL, "guest:welcome"}, {"c.test", "cy", "cy:only"},
        {"a.test", "nobody", ""},
    };
    sm_buf login = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        bool found = sm_netrc_find(sm_str_of(file), sm_str_of(rows[i].host),
                                   sm_str_of(rows[i].name), &login);
        cr_expect_str_eq(found ? sm_buf_text(&login) : "", rows[i].want);
    }
    sm_buf_deinit(&login);
}

Test(netrc, any_password_survives_quoting)
{
    static const char alphabet[] = "a \"\\#\t:";
    unsigned seed = 3;
    for (int round = 0; round < 2000; round++) {
        sm_buf text = {0};
        sm_buf want = {0};
        sm_buf login = {0};
        sm_buf_add_text(&text, "machine h password \"");
        sm_buf_add_text(&want, "n:");
        for (int left = rand_r(&seed) % 8; left > 0; left--) {
            char c = alphabet[rand_r(&seed) % (sizeof alphabet - 1)];
            sm_buf_printf(&text, "%s%c", c == '"' || c == '\\' ? "\\" : "", c);
            sm_buf_add_char(&want, c);
        }
        sm_buf_add_text(&text, "\" login n");
        cr_assert(sm_netrc_find(sm_buf_str(&text), SM_STR("h"), SM_ABSENT, &login));
        cr_assert_str_eq(sm_buf_text(&login), sm_buf_text(&want));
        sm_buf_deinit(&text);
        sm_buf_deinit(&want);
        sm_buf_deinit(&login);
    }
}

#include <criterion/criterion.h>
#include <stdlib.h>

#include "check/redirect_rows.h"
#include "config/private.h"

static void add_path(sm_buf *path, bool is_quoted, unsigned *seed)
{
    sm_buf_reset(path);
    sm_buf_add_text(path, "/p");
    for (int left = rand_r(seed) % 4; left > 0; left--)
        sm_buf_add_char(path, "a1/-,;"[rand_r(seed) % (is_quoted ? 6 : 4)]);
}

Test(redirect_table, gives_its_rows_whatever_the_separator_and_the_order_of_columns)
{
    static const char *const headings[] = {"Old URL", "New URL", "Note"};
    for (unsigned round = 0; round < 500; round++) {
        unsigned seed = round;
        char separator = ",;\t|"[rand_r(&seed) % 4];
        const char *quote = rand_r(&seed) % 2 ? "\"" : "";
        const char *line_end = rand_r(&seed) % 2 ? "\r\n" : "\n";
        int first = rand_r(&seed) % 3;
        sm_buf text = {0};
        sm_buf want = {0};
        sm_buf paths[2] = {0};
        for (int line = 1, lines = 2 + rand_r(&seed) % 4; line <= lines; line++) {
            add_path(&paths[0], *quote, &seed);
            add_path(&paths[1], *quote, &seed);
            const char *cells[] = {sm_buf_text(&paths[0]), sm_buf_text(&paths[1]), "moved in May"};
            for (int i = 0; i < 3; i++)
                sm_buf_printf(&text, "%.*s%s%s%s", i > 0, &separator, quote,
                              (line == 1 ? headings : cells)[(first + i) % 3], quote);
            sm_buf_add_text(&text, line_end);
            if (line > 1)
                sm_buf_printf(&want, "%d http://site.test%s http://site.test%s\n", line, cells[0],
                              cells[1]);
        }

        sm_config config;
        sm_error error;
        cr_assert_eq(read_redirect_rows(sm_buf_str(&text), &config, &error), SM_OK, "%s\n%s",
                     error.message, sm_buf_text(&text));
        sm_buf got = {0};
        for (size_t i = 0; i < sm_private(&config)->redirect_rows.count; i++)
            sm_buf_printf(&got, "%s\n", sm_private(&config)->redirect_rows.items[i]);
        cr_assert_str_eq(sm_buf_text(&got), sm_buf_text(&want), "%s", sm_buf_text(&text));
        sm_config_deinit(&config);
        sm_buf *const all[] = {&text, &want, &got, &paths[0], &paths[1]};
        for (size_t i = 0; i < SM_COUNT(all); i++)
            sm_buf_deinit(all[i]);
    }
}

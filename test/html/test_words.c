#include <criterion/criterion.h>
#include <stdlib.h>

#include "parse/html/visible.h"
#include "support/words.h"

Test(words, masks_agree_with_reading_each_character)
{
    static const sm_str pieces[] = {
        SM_STR_INIT("word"),    SM_STR_INIT("a few words that fill half a mask"),
        SM_STR_INIT(" "),       SM_STR_INIT("\r\n"),
        SM_STR_INIT("\v"),      SM_STR_INIT("\0"),
        SM_STR_INIT("&"),       SM_STR_INIT("amp;"),
        SM_STR_INIT("&nbsp;"),  SM_STR_INIT("&nGt;"),
        SM_STR_INIT("&#x4e2d"), SM_STR_INIT("\u00a0"),
        SM_STR_INIT("\u00ad"),  SM_STR_INIT("\u00e9"),
        SM_STR_INIT("\u0e01"),  SM_STR_INIT("\u2019"),
        SM_STR_INIT("\u3002"),  SM_STR_INIT("\u3042"),
        SM_STR_INIT("\u4e2d"),  SM_STR_INIT("\u9fa0"),
        SM_STR_INIT("\ud55c"),  SM_STR_INIT("\U0001f600"),
    };
    unsigned short seed[3] = {4};
    sm_buf text = {0};
    sm_buf decoded = {0};
    sm_buf want = {0};
    sm_buf got = {0};
    for (int round = 0; round < 20000; round++) {
        sm_buf_reset(&text);
        size_t kinds = round % 2 ? SM_COUNT(pieces) : 6;
        for (long count = nrand48(seed) % 60; count > 0; count--)
            sm_buf_add(&text, pieces[(size_t)nrand48(seed) % kinds]);
        size_t length = text.len;
        sm_buf_printf(&text, "%0*d", SM_VISIBLE_PADDING, 0);
        sm_str raw = {text.data, length};

        sm_buf_reset(&decoded);
        sm_buf_reset(&want);
        sm_html_unescape(raw, SM_TEXT_DATA, &decoded);
        size_t words = add_words_plainly(sm_buf_str(&decoded), &want);
        for (sm_isa isa = SM_ISA_BASELINE; isa <= sm_best_isa(); isa++) {
            sm_buf_reset(&got);
            if (sm_words_add(isa, raw, &got) != words ||
                !sm_str_equal(sm_buf_str(&got), sm_buf_str(&want)))
                cr_assert_fail("isa %d: %s", isa, sm_buf_text(&decoded));
        }
    }
    sm_buf_deinit(&text);
    sm_buf_deinit(&decoded);
    sm_buf_deinit(&want);
    sm_buf_deinit(&got);
}

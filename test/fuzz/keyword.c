/* The input is a page. Its text must be valid UTF-8, as PCRE2 is told that it is. */
#include <stdlib.h>

#include "base/utf8.h"
#include "page/keyword/prose.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void add_valid(sm_buf *out, sm_str bytes)
{
    while (bytes.len)
        sm_utf8_add(out, sm_utf8_next(&bytes));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_buf html = {0};
    sm_buf again = {0};
    sm_prose prose = {0};
    sm_tokenizer_init(&prose.tokenizer);
    add_valid(&html, (sm_str){(const char *)data, size});
    sm_str text = sm_prose_read(&prose, sm_buf_str(&html), size % 2);
    add_valid(&again, text);
    if (!sm_str_equal(text, sm_buf_str(&again)) || sm_str_contains(text, SM_STR("  ")) ||
        sm_str_contains(text, SM_STR("\n\n")))
        abort();
    sm_prose_deinit(&prose);
    sm_buf_deinit(&html);
    sm_buf_deinit(&again);
    return 0;
}

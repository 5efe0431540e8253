/* The input is a page. Its text must be valid UTF-8, as PCRE2 is told that it is. */
#include <stdlib.h>

#include "base/utf8.h"
#include "page/keyword/search_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void add_valid(sm_buf *out, sm_str bytes)
{
    while (bytes.len)
        sm_utf8_add(out, sm_utf8_next(&bytes));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static sm_scanner *scanner;
    if (!scanner)
        scanner = sm_scanner_new();
    sm_buf again = {0};
    sm_buf search_text = {0};
    sm_scan_request request = {
        .body = {(const char *)data, size}, .is_xhtml = size % 2, .max_targets = SIZE_MAX};
    sm_search_text_of(sm_best_isa(), sm_scan(scanner, &request), &search_text);
    sm_str text = sm_buf_str(&search_text);
    add_valid(&again, text);
    if (!sm_str_equal(text, sm_buf_str(&again)) || sm_str_contains(text, SM_STR("  ")) ||
        sm_str_contains(text, SM_STR("\n\n")))
        abort();
    sm_buf_deinit(&search_text);
    sm_buf_deinit(&again);
    return 0;
}

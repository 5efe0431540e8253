/* A redirect is on neither list: its target is. */
#include "base/utf8.h"
#include "export/formats.h"
#include "export/stream.h"
#include "page/predicates.h"

static void add_line(sm_buf *buf, const sm_page *page)
{
    sm_utf8_add_masked(buf, page->url);
    sm_buf_add_char(buf, '\n');
}

static void add_page(sm_stream_text *text, const sm_page *page)
{
    bool fails = page->error_kind.ptr != NULL;
    bool wanted = !(page->extras & SM_EXTRA_KEYWORDS) || page->keyword_count > 0;
    if (text->options->failed ? fails : sm_page_works(page) && wanted)
        add_line(&text->main, page);
    if (text->options->failed_output && fails)
        add_line(&text->second, page);
}

const sm_stream_format sm_urls_format = {.page = add_page};

#include "export/formats.h"
#include "export/stream.h"
#include "store/record/encode.h"

static void add_page(sm_stream_text *text, const sm_page *page)
{
    sm_record_add(&text->main, page);
    sm_buf_add_char(&text->main, '\n');
}

const sm_stream_format sm_jsonl_format = {.page = add_page};

#include "export/formats.h"
#include "export/stream.h"
#include "store/record/encode.h"

static void add_page(sm_stream_text *text, const sm_page *page)
{
    sm_record_add(&text->main, page);
    sm_buf_add_char(&text->main, '\n');
}

sm_status sm_jsonl_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    static const sm_stream_format format = {.page = add_page};
    return sm_stream_writer_new(&format, options, out, error);
}

/* Reads any bytes as each file of a crawl folder. What reads as a page must survive rewriting. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base/file.h"
#include "store/files/metadata.h"
#include "store/journal/journal.h"
#include "store/record/encode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static sm_status encode_page(void *text, sm_record *record, sm_error *error)
{
    (void)error;
    sm_buf_reset(text);
    sm_record_add(text, &record->page);
    return SM_OK;
}

static void decode_and_encode(const sm_buf *in, sm_buf *out)
{
    sm_record_decoder *decoder;
    require(sm_record_decoder_new(SM_RECORD_PAGE, "", encode_page, out, &decoder, NULL) == SM_OK);
    require(sm_record_decoder_feed(decoder, sm_buf_str(in), NULL) == SM_OK && out->len);
    sm_record_decoder_free(decoder);
}

static sm_status check_span(void *input, sm_record *record, sm_error *error)
{
    (void)error;
    sm_str text = *(const sm_str *)input;
    if (text.ptr[0] != '(') { /* as zstd begins */
        require(record->span.begin < record->span.end && record->span.end <= text.len);
        require(text.ptr[record->span.begin] == '{' && text.ptr[record->span.end - 1] == '}');
    }
    return SM_OK;
}

/* The first rewriting may mend invalid characters in the URL, and so change the id. */
static sm_status check_page(void *input, sm_record *record, sm_error *error)
{
    sm_buf texts[3] = {0};
    encode_page(&texts[0], record, error);
    decode_and_encode(&texts[0], &texts[1]);
    decode_and_encode(&texts[1], &texts[2]);
    require(sm_str_equal(sm_buf_str(&texts[1]), sm_buf_str(&texts[2])));
    for (size_t i = 0; i < SM_COUNT(texts); i++)
        sm_buf_deinit(&texts[i]);
    return check_span(input, record, error);
}

static void read_as_journals(sm_str input)
{
    sm_source source = {memfd_create("input", MFD_CLOEXEC), "input"};
    require(sm_file_write(source.fd, input, source.path, NULL) == SM_OK);
    for (sm_record_kind kind = SM_RECORD_PAGE; kind <= SM_RECORD_SEED; kind++) {
        sm_record_handler *check = kind == SM_RECORD_PAGE ? check_page : check_span;
        sm_journal_end end;
        sm_status status = sm_journal_read(source, kind, check, &input, &end, NULL);
        require(status == SM_OK || status == SM_ERR_FORMAT);
        require(end.file.used_bytes <= input.len);
    }
    sm_source_close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str input = {(const char *)data, size};
    read_as_journals(input);

    char *text = calloc(input.len + 1, 1);
    memcpy(text, input.ptr, input.len);
    sm_metadata metadata;
    sm_status status = sm_metadata_parse(text, "input", &metadata, NULL);
    require(status == SM_OK || status == SM_ERR_FORMAT);
    sm_metadata_deinit(&metadata);
    free(text);
    return 0;
}

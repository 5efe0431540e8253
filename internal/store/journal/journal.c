#include "store/journal/journal.h"

#include "base/str.h"
#include "store/journal/decoders.h"
#include "store/record/direct.h"

enum {
    STEP_BYTES = 4 << 20 /* of text: a scan reports after each */
};

typedef struct journal {
    sm_record_decoder *decoder;
    sm_journal_visitor scan; /* only a scan has a `listener` */
    sm_journal_end end;
    uint64_t line_count; /* in chunks */
    uint64_t place;      /* for the next record */
    uint64_t record_end; /* of the last whole record; 0 before the first */
    uint64_t told_bytes; /* of text, when the listener last heard */
    bool is_on_other_thread;
    bool handler_failed;
} journal;

static sm_status take_record(void *context, sm_record *record, sm_error *error)
{
    journal *self = context;
    self->record_end = record->span.end;
    if (record->is_unknown)
        return SM_OK;
    record->place = self->place;
    sm_status status = self->scan.handler(self->scan.context, record, error);
    self->handler_failed = status != SM_OK;
    return status;
}

/* A line that ends as a record does is whole, and a lone line of something else is no journal. */
static bool may_be_torn(const journal *self, sm_str line)
{
    line = sm_str_trim(line);
    return !sm_str_ends_with(line, SM_STR("}")) &&
           (self->record_end || sm_str_starts_with(line, SM_STR("{")));
}

static sm_status take_unended_line(journal *self, sm_str line, sm_error *error)
{
    bool continues_record = sm_record_decoder_in_record(self->decoder);
    sm_status status = sm_record_decoder_feed(self->decoder, line, error);
    bool stops_short = status == SM_OK && sm_record_decoder_in_record(self->decoder);
    if (status == SM_OK)
        status = sm_record_decoder_finish(self->decoder, error);

    sm_journal_end *end = &self->end;
    if (status == SM_OK) {
        end->text_bytes += line.len;
        end->lacks_newline = true;
        return SM_OK;
    }
    /* A crawl writes each record on one line, so only such a record can be torn. */
    if (status != SM_ERR_FORMAT || self->handler_failed || continues_record ||
        !(stops_short || may_be_torn(self, line)))
        return status;
    end->torn_line = true;
    end->lacks_newline = self->record_end > end->text_bytes;
    end->text_bytes = SM_MAX(end->text_bytes, self->record_end);
    return SM_OK;
}

static void count_text(journal *self, size_t len)
{
    self->end.text_bytes += len;
    if (!self->scan.listener || self->is_on_other_thread ||
        self->end.text_bytes - self->told_bytes < STEP_BYTES)
        return;
    self->told_bytes = self->end.text_bytes;
    self->scan.listener(self->scan.context, self->end.file.used_bytes);
}

static sm_status take_line(void *context, sm_str line, sm_error *error)
{
    journal *self = context;
    if (line.ptr[line.len - 1] != '\n')
        return take_unended_line(self, line, error);
    count_text(self, line.len);
    sm_str url;
    if (!self->scan.wants || sm_record_decoder_in_record(self->decoder) ||
        !sm_page_url_read_directly(line, &url) || self->scan.wants(self->scan.context, url))
        return sm_record_decoder_feed(self->decoder, line, error);
    sm_record_decoder_skip(self->decoder, 1, line.len);
    self->record_end = self->end.text_bytes;
    return SM_OK;
}

/* The journal's decoder takes whatever a thread could not read by itself, and names the fault. */
static sm_status take_chunk(void *context, const sm_chunk *chunk, sm_error *error)
{
    journal *self = context;
    sm_status status = SM_OK;
    bool in_record = sm_record_decoder_in_record(self->decoder);
    self->place = in_record ? self->place : chunk->begin;
    self->end.file.used_bytes = chunk->end;
    self->is_on_other_thread = !chunk->is_on_callers_thread;
    if (in_record || !chunk->is_decoded) {
        for (sm_str rest = chunk->text; rest.len && status == SM_OK; self->line_count++) {
            sm_str line = sm_str_cut(&rest, '\n');
            status = take_line(self, (sm_str){line.ptr, line.len + 1}, error);
        }
        return status;
    }
    for (size_t i = 0; i < chunk->record_count && status == SM_OK; i++)
        status = take_record(self, &chunk->records[i], error);
    sm_record_decoder_skip(self->decoder, chunk->line_count, chunk->text.len);
    self->line_count += chunk->line_count;
    count_text(self, chunk->text.len);
    self->record_end = chunk->record_count ? self->end.text_bytes : self->record_end;
    return status;
}

static sm_status read_journal(journal self, sm_source source, sm_record_kind kind,
                              sm_journal_end *end, sm_error *error)
{
    sm_error cause = {0}; /* the error of a torn tail must not reach the caller */
    sm_status status =
        sm_record_decoder_new(kind, source.path, take_record, &self, &self.decoder, &cause);
    if (status == SM_OK && self.scan.listener)
        status = sm_decoders_run(source, !self.scan.wants, take_chunk, &self, &cause);
    self.is_on_other_thread = false;
    if (status == SM_OK)
        status = sm_source_read_lines_from(source, self.end.file.used_bytes, self.line_count,
                                           take_line, &self, &self.end.file, &cause);
    if (status == SM_OK && !self.end.torn_line)
        status = sm_record_decoder_finish(self.decoder, &cause);
    sm_record_decoder_free(self.decoder);
    if (status != SM_OK && error)
        *error = cause;
    if (end)
        *end = self.end;
    return status;
}

sm_status sm_journal_read(sm_source source, sm_record_kind kind, sm_record_handler *handler,
                          void *context, sm_journal_end *end, sm_error *error)
{
    journal self = {.scan = {.handler = handler, .context = context}};
    return read_journal(self, source, kind, end, error);
}

sm_status sm_journal_scan(sm_source source, sm_journal_visitor scan, sm_journal_end *end,
                          sm_error *error)
{
    return read_journal((journal){.scan = scan}, source, SM_RECORD_PAGE, end, error);
}

sm_status sm_journal_read_from(sm_source source, uint64_t place, sm_journal_visitor scan,
                               sm_error *error)
{
    scan.listener = NULL;
    journal self = {.scan = scan, .end.file.used_bytes = place};
    return read_journal(self, source, SM_RECORD_PAGE, NULL, error);
}

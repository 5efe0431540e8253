/* Unpacks a sitemap, turns it into UTF-8, skips its padding, and tells XML from a list of URLs. */
#include "parse/sitemap/sitemap.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/charset.h"
#include "base/error.h"
#include "parse/decode/codec.h"
#include "parse/decode/decode.h"
#include "parse/sitemap/elements.h"
#include "parse/sitemap/text.h"
#include "parse/sitemap/xml.h"

enum {
    SIGNATURE_BYTES = 2,
    FIRST_TAG_BYTES = 256, /* enough for any XML declaration */
    ENCODING_NAME_BYTES = 40,
    STEP_BYTES = 32 << 10,
    MAX_MB_WITHOUT_ENTRY = 16, /* ends a bomb or an endless stream long before the size limit */
};

typedef enum phase {
    SIGNATURE,
    PADDING,
    FIRST_TAG,
    XML,
    TEXT,
} phase;

struct sm_sitemap {
    sm_decode_stream *unpacker;
    phase phase;
    char signature[SIGNATURE_BYTES];
    size_t signature_len;
    iconv_t converter;  /* NULL for UTF-8 */
    bool is_utf16;      /* so it converts all, and not just what follows a declaration */
    sm_buf unconverted; /* between calls, at most the start of one character */
    sm_buf converted;
    bool had_byte_order_mark; /* which outranks a declaration */
    uint64_t padding_lines;
    char last_padding;
    sm_buf first_tag;
    sm_xml *xml;
    sm_text_list list;
    sm_entries entries;
    size_t bytes_since_entry;
    sm_error failure;
};

/* Scripts that write sitemaps leak white space and the byte order marks of their own files. */
static sm_str skip_padding(sm_sitemap *self, sm_str bytes)
{
    for (; bytes.len; bytes = sm_str_drop(bytes, 1)) {
        char c = bytes.ptr[0];
        bool is_of_mark = c == '\xEF' || c == '\xBB' || c == '\xBF';
        if (!is_of_mark && !sm_is_space(c) && c != '\0') {
            self->phase = c == '<' ? FIRST_TAG : TEXT;
            self->list.lines_ended = self->padding_lines;
            break;
        }
        self->had_byte_order_mark |= is_of_mark;
        self->padding_lines += c == '\r' || (c == '\n' && self->last_padding != '\r');
        self->last_padding = c;
    }
    return bytes;
}

/* Leaves `name` empty if there is none. */
static void read_declared_encoding(const char *tag, char name[static ENCODING_NAME_BYTES])
{
    const char *next = strncmp(tag, "<?xml", strlen("<?xml")) ? NULL : strstr(tag, "encoding");
    size_t len = 0;
    if (next) {
        next += strlen("encoding");
        next += strspn(next, " \t\r\n=\"'");
        while (len + 1 < ENCODING_NAME_BYTES &&
               (sm_is_alnum(*next) || *next == '-' || *next == '_'))
            name[len++] = *next++;
    }
    name[len] = '\0';
}

/* False if memory ran out. An unknown encoding leaves no converter. */
static bool open_converter(sm_sitemap *self, const char *encoding)
{
    self->converter = sm_iconv_open("UTF-8", encoding);
    return self->converter || errno != ENOMEM;
}

/* Replaces `bytes` with their UTF-8, which ends before any invalid character. */
static sm_status convert(sm_sitemap *self, sm_str *bytes, bool *is_valid, sm_error *error)
{
    sm_buf_add(&self->unconverted, *bytes);
    sm_str rest = sm_buf_str(&self->unconverted);
    self->converted.len = 0;
    *is_valid = sm_iconv_convert(self->converter, &rest, &self->converted);
    sm_buf_drop(&self->unconverted, self->unconverted.len - rest.len);
    *bytes = sm_buf_str(&self->converted);
    return self->unconverted.failed || self->converted.failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status feed_xml(sm_sitemap *self, sm_str bytes, sm_error *error)
{
    bool is_valid = true;
    sm_status status =
        self->converter && !self->is_utf16 ? convert(self, &bytes, &is_valid, error) : SM_OK;
    if (status == SM_OK)
        status = sm_xml_feed(self->xml, bytes, error);
    if (status != SM_OK || is_valid)
        return status;

    /* A byte that is just as invalid in UTF-8 has the parser name the line. */
    sm_xml_feed(self->xml, SM_STR("\xFF"), error);
    return sm_xml_finish(self->xml, error);
}

/*
 * An unknown encoding is taken for UTF-8, which expat then checks. So is any UTF, because a UTF-16
 * file's declaration would not have been readable here.
 */
static sm_status start_xml(sm_sitemap *self, sm_error *error)
{
    sm_str tag = {sm_buf_text(&self->first_tag), self->first_tag.len};
    if (self->first_tag.failed)
        return sm_fail_memory(error);
    if (sm_str_starts_with_nocase(tag, SM_STR("<html")) ||
        sm_str_starts_with_nocase(tag, SM_STR("<!doctype html")))
        return sm_sitemap_fail_as_html(error);

    char encoding[ENCODING_NAME_BYTES];
    read_declared_encoding(tag.ptr, encoding);
    bool applies = *encoding && !self->had_byte_order_mark &&
                   !sm_str_starts_with_nocase(sm_str_of(encoding), SM_STR("utf"));
    self->phase = XML;
    self->xml = sm_xml_new(&self->entries, self->padding_lines);
    if (!self->xml || (applies && !open_converter(self, encoding)))
        return sm_fail_memory(error);
    return feed_xml(self, tag, error);
}

static sm_status gather_first_tag(sm_sitemap *self, sm_str bytes, sm_error *error)
{
    sm_str part = sm_str_take(bytes, FIRST_TAG_BYTES - self->first_tag.len);
    const char *end = memchr(part.ptr, '>', part.len);
    if (end)
        part = sm_str_between(part.ptr, end + 1);
    sm_buf_add(&self->first_tag, part);
    if (!end && self->first_tag.len < FIRST_TAG_BYTES && !self->first_tag.failed)
        return SM_OK;

    sm_status status = start_xml(self, error);
    return status == SM_OK ? feed_xml(self, sm_str_drop(bytes, part.len), error) : status;
}

static sm_status feed_phase(sm_sitemap *self, sm_str bytes, sm_error *error)
{
    if (self->phase == PADDING)
        bytes = skip_padding(self, bytes);
    if (bytes.len == 0)
        return SM_OK;
    if (self->phase == FIRST_TAG)
        return gather_first_tag(self, bytes, error);
    if (self->phase == XML)
        return feed_xml(self, bytes, error);
    return sm_text_list_feed(&self->list, bytes, error);
}

static sm_status feed_step(sm_sitemap *self, sm_str bytes, sm_error *error)
{
    uint64_t delivered = self->entries.delivered;
    bool is_valid = true;
    sm_status status = self->is_utf16 ? convert(self, &bytes, &is_valid, error) : SM_OK;
    if (status == SM_OK)
        status = feed_phase(self, bytes, error);
    self->bytes_since_entry += bytes.len;
    if (self->entries.delivered > delivered)
        self->bytes_since_entry = 0;
    if (status == SM_OK && self->bytes_since_entry > (size_t)MAX_MB_WITHOUT_ENTRY << 20)
        return sm_fail(error, SM_ERR_LIMIT, "over %d MB without an entry", MAX_MB_WITHOUT_ENTRY);
    if (status == SM_OK && !is_valid)
        return sm_fail(error, SM_ERR_FORMAT, "the text is not valid in its encoding");
    return status;
}

static sm_status read_signature(sm_sitemap *self, sm_error *error)
{
    sm_str signature = {self->signature, self->signature_len};
    if (sm_codec_gzip.starts_member(signature))
        return sm_fail(error, SM_ERR_LIMIT, "gzipped more than %d times", SM_MAX_GZIP_LAYERS);
    self->phase = PADDING;
    self->is_utf16 = self->had_byte_order_mark = sm_starts_with_utf16_mark(signature);
    if (self->is_utf16 && !open_converter(self, "UTF-16"))
        return sm_fail_memory(error);
    if (self->is_utf16 && !self->converter)
        return sm_fail(error, SM_ERR_FORMAT, "unknown encoding UTF-16");
    return feed_step(self, signature, error);
}

static sm_status on_unpacked(void *context, sm_str bytes, sm_error *error)
{
    sm_sitemap *self = context;
    sm_status status = SM_OK;
    for (; self->signature_len < SIGNATURE_BYTES && bytes.len; bytes = sm_str_drop(bytes, 1)) {
        self->signature[self->signature_len++] = bytes.ptr[0];
        if (self->signature_len == SIGNATURE_BYTES)
            status = read_signature(self, error);
    }
    for (; status == SM_OK && bytes.len; bytes = sm_str_drop(bytes, STEP_BYTES))
        status = feed_step(self, sm_str_take(bytes, STEP_BYTES), error);
    return status;
}

sm_sitemap *sm_sitemap_new(sm_str codings, sm_sitemap_sink sink, void *context)
{
    sm_sitemap *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (sm_sitemap){
        .unpacker = sm_decode_stream_new_sniffing(codings, SM_SITEMAP_MAX_BYTES, on_unpacked, self),
        .entries = {.sink = sink, .context = context},
        .list = {.entries = &self->entries},
    };
    if (self->unpacker)
        return self;
    free(self);
    return NULL;
}

void sm_sitemap_want_dates(sm_sitemap *sitemap, sm_sitemap_date_sink sink)
{
    sitemap->entries.date_sink = sink;
}

void sm_sitemap_free(sm_sitemap *sitemap)
{
    if (!sitemap)
        return;
    sm_decode_stream_free(sitemap->unpacker);
    if (sitemap->converter)
        iconv_close(sitemap->converter);
    sm_buf_deinit(&sitemap->unconverted);
    sm_buf_deinit(&sitemap->converted);
    sm_buf_deinit(&sitemap->first_tag);
    sm_xml_free(sitemap->xml);
    sm_text_list_deinit(&sitemap->list);
    free(sitemap);
}

/* After a failure, delivers the whole entries that are still held. The sink's failure wins. */
static void note_outcome(sm_sitemap *self, sm_status status)
{
    self->failure.status = status;
    if (status == SM_OK || !self->xml || self->entries.sink_failed)
        return;
    sm_error later = {0};
    later.status = sm_xml_finish(self->xml, &later);
    if (self->entries.sink_failed)
        self->failure = later;
}

sm_status sm_sitemap_feed(sm_sitemap *sitemap, sm_str bytes, sm_error *error)
{
    if (sitemap->failure.status == SM_OK)
        note_outcome(sitemap, sm_decode_stream_feed(sitemap->unpacker, bytes, &sitemap->failure));
    return sm_fail_again(&sitemap->failure, error);
}

static sm_status finish(sm_sitemap *self, sm_error *error)
{
    sm_status status = sm_decode_stream_finish(self->unpacker, error);
    if (status == SM_OK && self->phase == SIGNATURE)
        status = read_signature(self, error);
    if (status == SM_OK && self->phase == PADDING)
        return sm_fail(error, SM_ERR_FORMAT, "not a sitemap: it is empty");
    if (status == SM_OK && self->phase == FIRST_TAG)
        status = start_xml(self, error);
    if (status == SM_OK)
        status =
            self->xml ? sm_xml_finish(self->xml, error) : sm_text_list_finish(&self->list, error);
    if (status == SM_OK && self->entries.too_long)
        return sm_fail(error, SM_ERR_LIMIT, "entries longer than %d bytes passed over: %" PRIu64,
                       SM_SITEMAP_MAX_LOCATION_BYTES, self->entries.too_long);
    return status;
}

sm_status sm_sitemap_finish(sm_sitemap *sitemap, sm_error *error)
{
    if (sitemap->failure.status == SM_OK)
        note_outcome(sitemap, finish(sitemap, &sitemap->failure));
    return sm_fail_again(&sitemap->failure, error);
}

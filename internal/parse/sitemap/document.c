#include "parse/sitemap/document.h"

#include <inttypes.h>

#include "base/error.h"
#include "parse/sitemap/elements.h"

enum {
    FIRST_TAG_BYTES = 256, /* enough for any XML declaration */
    ENCODING_NAME_BYTES = 40,
    MAX_MB_WITHOUT_ENTRY = 16, /* ends a bomb or an endless stream long before the size limit */
};

void sm_sitemap_document_init(sm_sitemap_document *document, sm_sitemap_sink sink, void *context)
{
    *document = (sm_sitemap_document){.entries = {.sink = sink, .context = context},
                                      .list = {.entries = &document->entries}};
}

void sm_sitemap_document_deinit(sm_sitemap_document *document)
{
    sm_buf_deinit(&document->first_tag);
    sm_transcoder_free(document->transcoder);
    sm_xml_free(document->xml);
    sm_text_list_deinit(&document->list);
}

/* Scripts that write sitemaps leak white space and the byte order marks of their own files. */
static sm_str skip_padding(sm_sitemap_document *document, sm_str bytes)
{
    for (; bytes.len; bytes = sm_str_drop(bytes, 1)) {
        char c = bytes.ptr[0];
        bool is_of_mark = c == '\xEF' || c == '\xBB' || c == '\xBF';
        if (!is_of_mark && !sm_is_space(c) && c != '\0') {
            document->phase = c == '<' ? SM_SITEMAP_FIRST_TAG : SM_SITEMAP_TEXT;
            document->list.lines_ended = document->padding_lines;
            break;
        }
        document->had_byte_order_mark |= is_of_mark;
        document->padding_lines += c == '\r' || (c == '\n' && document->last_padding != '\r');
        document->last_padding = c;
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

static sm_status pass_to_xml(void *xml, sm_str text, sm_error *error)
{
    return sm_xml_feed(xml, text, error);
}

/*
 * An unknown name is taken for UTF-8, which expat then checks. So is any UTF, because a UTF-16
 * file's declaration would not have been readable here.
 */
static sm_status apply_encoding(sm_sitemap_document *document, const char *tag, sm_error *error)
{
    char name[ENCODING_NAME_BYTES];
    read_declared_encoding(tag, name);
    if (!*name || document->had_byte_order_mark ||
        sm_str_starts_with_nocase(sm_str_of(name), SM_STR("utf")))
        return SM_OK;
    sm_status status =
        sm_transcoder_new(name, pass_to_xml, document->xml, &document->transcoder, NULL);
    return status == SM_ERR_MEMORY ? sm_fail_memory(error) : SM_OK;
}

static sm_status feed_xml(sm_sitemap_document *document, sm_str bytes, sm_error *error)
{
    if (!document->transcoder)
        return sm_xml_feed(document->xml, bytes, error);
    sm_status status = sm_transcoder_feed(document->transcoder, bytes, error);
    if (status != SM_ERR_FORMAT)
        return status;

    /* A byte that is just as invalid in UTF-8 has the parser name the line. */
    sm_xml_feed(document->xml, SM_STR("\xFF"), error);
    return sm_xml_finish(document->xml, error);
}

static sm_status start_xml(sm_sitemap_document *document, sm_error *error)
{
    sm_str tag = {sm_buf_text(&document->first_tag), document->first_tag.len};
    if (document->first_tag.failed)
        return sm_fail_memory(error);
    if (sm_str_starts_with_nocase(tag, SM_STR("<html")) ||
        sm_str_starts_with_nocase(tag, SM_STR("<!doctype html")))
        return sm_sitemap_fail_as_html(error);

    document->xml = sm_xml_new(&document->entries, document->padding_lines);
    if (!document->xml)
        return sm_fail_memory(error);
    document->phase = SM_SITEMAP_XML;
    sm_status status = apply_encoding(document, tag.ptr, error);
    return status == SM_OK ? feed_xml(document, tag, error) : status;
}

static sm_status gather_first_tag(sm_sitemap_document *document, sm_str bytes, sm_error *error)
{
    sm_str part = sm_str_take(bytes, FIRST_TAG_BYTES - document->first_tag.len);
    const char *end = memchr(part.ptr, '>', part.len);
    if (end)
        part = sm_str_between(part.ptr, end + 1);
    sm_buf_add(&document->first_tag, part);
    if (!end && document->first_tag.len < FIRST_TAG_BYTES && !document->first_tag.failed)
        return SM_OK;

    sm_status status = start_xml(document, error);
    return status == SM_OK ? feed_xml(document, sm_str_drop(bytes, part.len), error) : status;
}

static sm_status feed_phase(sm_sitemap_document *document, sm_str bytes, sm_error *error)
{
    if (document->phase == SM_SITEMAP_PADDING)
        bytes = skip_padding(document, bytes);
    if (bytes.len == 0)
        return SM_OK;
    if (document->phase == SM_SITEMAP_FIRST_TAG)
        return gather_first_tag(document, bytes, error);
    if (document->phase == SM_SITEMAP_XML)
        return feed_xml(document, bytes, error);
    return sm_text_list_feed(&document->list, bytes, error);
}

sm_status sm_sitemap_document_feed(sm_sitemap_document *document, sm_str bytes, sm_error *error)
{
    uint64_t delivered = document->entries.delivered;
    sm_status status = feed_phase(document, bytes, error);
    document->bytes_since_entry += bytes.len;
    if (document->entries.delivered > delivered)
        document->bytes_since_entry = 0;
    if (status == SM_OK && document->bytes_since_entry > (size_t)MAX_MB_WITHOUT_ENTRY << 20)
        return sm_fail(error, SM_ERR_LIMIT, "over %d MB without an entry", MAX_MB_WITHOUT_ENTRY);
    return status;
}

sm_status sm_sitemap_document_finish(sm_sitemap_document *document, sm_error *error)
{
    if (document->phase == SM_SITEMAP_PADDING)
        return sm_fail(error, SM_ERR_FORMAT, "not a sitemap: it is empty");

    sm_status status = SM_OK;
    if (document->phase == SM_SITEMAP_FIRST_TAG)
        status = start_xml(document, error);
    if (status == SM_OK)
        status = document->xml ? sm_xml_finish(document->xml, error)
                               : sm_text_list_finish(&document->list, error);
    if (status == SM_OK && document->entries.too_long)
        return sm_fail(error, SM_ERR_LIMIT, "entries longer than %d bytes passed over: %" PRIu64,
                       SM_SITEMAP_MAX_LOCATION_BYTES, document->entries.too_long);
    return status;
}

sm_status sm_sitemap_document_salvage(sm_sitemap_document *document, sm_error *error)
{
    if (!document->xml || document->entries.sink_failed)
        return SM_OK;
    sm_status status = sm_xml_finish(document->xml, error);
    return document->entries.sink_failed ? status : SM_OK;
}

/*
 * expat holds on to an unfinished token, the open elements, every distinct name and all that a DTD
 * declares. The first three are capped and the last is refused, which also rules out entity bombs.
 * External entities are never loaded, as no handler for them is set.
 */
#include "parse/sitemap/xml.h"

#include <expat.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/interner.h"
#include "parse/sitemap/elements.h"
#include "parse/sitemap/repair.h"

enum {
    MAX_TOKEN_BYTES = 4 << 20,
    MAX_DEPTH = 256,
    MAX_NAME_BYTES = 32 << 10, /* of all distinct names together */
};

struct sm_xml {
    XML_Parser parser;
    sm_repair repair;
    sm_buf mended;
    sm_elements elements;
    uint64_t lines_before;
    XML_Index given_bytes;
    XML_Index parsed_bytes;
    sm_interner names;
    size_t name_bytes;
    sm_status status;
    sm_error *error; /* that of the call under way */
};

static sm_status fail_at_line(sm_xml *xml, sm_status status, const char *cause)
{
    uint64_t line = xml->lines_before + XML_GetCurrentLineNumber(xml->parser);
    const char *lead = xml->elements.dialect ? "" : "not a sitemap: ";
    return sm_fail(xml->error, status, "%sline %" PRIu64 ": %s", lead, line, cause);
}

/* expat may still call a handler after it was stopped, so those that act check the status. */
static void stop_on_failure(sm_xml *xml, sm_status status)
{
    xml->status = status;
    if (status != SM_OK)
        XML_StopParser(xml->parser, XML_FALSE);
}

static sm_status count_name(sm_xml *xml, sm_str name)
{
    uint32_t known = xml->names.count;
    if (sm_interner_add(&xml->names, name) == known)
        xml->name_bytes += name.len;
    if (xml->name_bytes > MAX_NAME_BYTES)
        return fail_at_line(xml, SM_ERR_LIMIT, "too many different element and attribute names");
    return xml->names.failed ? sm_fail_memory(xml->error) : SM_OK;
}

static sm_status start_element(sm_xml *xml, sm_str name, const char **attributes)
{
    if (xml->elements.depth == MAX_DEPTH)
        return fail_at_line(xml, SM_ERR_LIMIT, "elements are nested too deeply");
    sm_status status = count_name(xml, name);
    for (size_t i = 0; attributes[i] && status == SM_OK; i += 2)
        status = count_name(xml, sm_str_of(attributes[i]));
    if (status != SM_OK)
        return status;
    return sm_elements_start(&xml->elements, name, attributes, xml->error);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    sm_xml *xml = context;
    if (xml->status == SM_OK)
        stop_on_failure(xml, start_element(xml, sm_str_of(name), attributes));
}

static void on_end(void *context, const char *name)
{
    (void)name;
    sm_xml *xml = context;
    if (xml->status == SM_OK)
        stop_on_failure(xml, sm_elements_end(&xml->elements, xml->error));
}

static void on_text(void *context, const char *text, int len)
{
    sm_xml *xml = context;
    sm_elements_text(&xml->elements, (sm_str){text, (size_t)len});
}

static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations)
{
    (void)system_id;
    (void)public_id;
    sm_xml *xml = context;
    if (sm_str_equal_nocase(sm_str_of(name), SM_STR("html")))
        stop_on_failure(xml, sm_sitemap_fail_as_html(xml->error));
    else if (has_declarations)
        stop_on_failure(xml, fail_at_line(xml, SM_ERR_FORMAT, "a DOCTYPE with declarations"));
}

sm_xml *sm_xml_new(sm_entries *entries, uint64_t lines_before)
{
    sm_xml *xml = malloc(sizeof *xml);
    if (!xml)
        return NULL;
    *xml = (sm_xml){.parser = XML_ParserCreate("UTF-8"),
                    .elements = {.entries = entries},
                    .lines_before = lines_before};
    if (!xml->parser) {
        free(xml);
        return NULL;
    }
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    return xml;
}

void sm_xml_free(sm_xml *xml)
{
    if (!xml)
        return;
    XML_ParserFree(xml->parser);
    sm_repair_deinit(&xml->repair);
    sm_buf_deinit(&xml->mended);
    sm_elements_deinit(&xml->elements);
    sm_interner_deinit(&xml->names);
    free(xml);
}

static sm_status explain_failure(sm_xml *xml)
{
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    switch (code) {
    case XML_ERROR_NO_MEMORY:
        return sm_fail_memory(xml->error);
    case XML_ERROR_NO_ELEMENTS:
    case XML_ERROR_UNCLOSED_TOKEN:
    case XML_ERROR_UNCLOSED_CDATA_SECTION:
        return fail_at_line(xml, SM_ERR_FORMAT, "the XML ends too early");
    default:
        return fail_at_line(xml, SM_ERR_FORMAT, XML_ErrorString(code));
    }
}

static sm_status parse(sm_xml *xml, sm_str text, bool is_last)
{
    if (XML_Parse(xml->parser, text.ptr, (int)text.len, is_last) != XML_STATUS_OK)
        return xml->status != SM_OK ? xml->status : explain_failure(xml);

    /* The index is -1 while expat puts off parsing an unfinished token. */
    XML_Index index = XML_GetCurrentByteIndex(xml->parser);
    xml->parsed_bytes = SM_MAX(xml->parsed_bytes, index);
    xml->given_bytes += (XML_Index)text.len;
    if (xml->given_bytes - xml->parsed_bytes > MAX_TOKEN_BYTES)
        return fail_at_line(xml, SM_ERR_LIMIT, "a tag or comment is too long");
    return SM_OK;
}

sm_status sm_xml_feed(sm_xml *xml, sm_str text, sm_error *error)
{
    xml->error = error;
    sm_buf_reset(&xml->mended);
    if (text.len && xml->status == SM_OK)
        xml->status = sm_repair_feed(&xml->repair, text, &xml->mended)
                          ? parse(xml, sm_buf_str(&xml->mended), false)
                          : sm_fail_memory(error);
    return xml->status;
}

sm_status sm_xml_finish(sm_xml *xml, sm_error *error)
{
    xml->error = error;
    if (xml->status == SM_OK)
        xml->status = parse(xml, sm_repair_rest(&xml->repair), true);
    return xml->status;
}

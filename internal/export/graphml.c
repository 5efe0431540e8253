#include "export/formats.h"
#include "export/notation.h"
#include "store/output/escape.h"

static void add_key(sm_buf *buf, const char *domain, const char *id, sm_node_attribute attribute)
{
    sm_buf_printf(buf, "<key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n", id,
                  domain, attribute.name, attribute.type);
}

static void add_head(sm_buf *buf)
{
    sm_buf_add_text(buf, SM_XML_DECLARATION
                    "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (size_t i = 0; i < SM_ATTRIBUTE_COUNT; i++)
        add_key(buf, "node", sm_attributes[i].name, sm_attributes[i]);
    add_key(buf, "edge", "w", (sm_node_attribute){"weight", "double"});
    add_key(buf, "edge", "k", (sm_node_attribute){"kind", "string"});
    sm_buf_add_text(buf, "<graph edgedefault=\"directed\">\n");
}

static void add_node(sm_buf *buf, uint32_t id, const sm_str *values)
{
    sm_notation_add_number(buf, "<node id=\"", id);
    sm_buf_add_text(buf, "\">");
    for (size_t i = 0; i < SM_ATTRIBUTE_COUNT; i++) {
        if (!values[i].ptr)
            continue;
        sm_buf_add_text(buf, "<data key=\"");
        sm_buf_add_text(buf, sm_attributes[i].name);
        sm_buf_add_text(buf, "\">");
        sm_xml_add_text(buf, values[i]);
        sm_buf_add_text(buf, "</data>");
    }
    sm_buf_add_text(buf, "</node>\n");
}

static void add_edge(sm_buf *buf, uint64_t id, const sm_edge *edge)
{
    (void)id;
    sm_notation_add_number(buf, "<edge source=\"", edge->source);
    sm_notation_add_number(buf, "\" target=\"", edge->target);
    sm_notation_add_number(buf, "\"><data key=\"w\">", edge->weight);
    sm_buf_add_text(buf, "</data><data key=\"k\">");
    sm_buf_add_text(buf, sm_edge_kind(edge));
    sm_buf_add_text(buf, "</data></edge>\n");
}

const sm_notation sm_graphml_notation = {
    .head = add_head,
    .node = add_node,
    .edge = add_edge,
    .tail = "</graph>\n</graphml>\n",
};

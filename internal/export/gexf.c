/* GEXF 1.2, since networkx reads nothing newer. The label is no ordinary attribute there. */
#include "export/formats.h"
#include "export/notation.h"
#include "store/output/escape.h"

static void add_head(sm_buf *buf)
{
    sm_buf_add_text(buf, SM_XML_DECLARATION
                    "<gexf xmlns=\"http://www.gexf.net/1.2draft\" version=\"1.2\">\n"
                    "<graph mode=\"static\" defaultedgetype=\"directed\">\n"
                    "<attributes class=\"node\">\n");
    for (size_t i = SM_ATTRIBUTE_LABEL + 1; i < SM_ATTRIBUTE_COUNT; i++) {
        const sm_node_attribute *attribute = &sm_attributes[i];
        sm_buf_printf(buf, "<attribute id=\"%s\" title=\"%s\" type=\"%s\"/>\n", attribute->name,
                      attribute->name, attribute->type);
    }
    sm_buf_add_text(buf, "</attributes>\n<nodes>\n");
}

static void add_node(sm_buf *buf, uint32_t id, const sm_str *values)
{
    sm_notation_add_number(buf, "<node id=\"", id);
    sm_buf_add_text(buf, "\" label=\"");
    sm_xml_add_text(buf, values[SM_ATTRIBUTE_LABEL]);
    sm_buf_add_text(buf, "\"><attvalues>");
    for (size_t i = SM_ATTRIBUTE_LABEL + 1; i < SM_ATTRIBUTE_COUNT; i++) {
        if (!values[i].ptr)
            continue;
        sm_buf_add_text(buf, "<attvalue for=\"");
        sm_buf_add_text(buf, sm_attributes[i].name);
        sm_buf_add_text(buf, "\" value=\"");
        sm_xml_add_text(buf, values[i]);
        sm_buf_add_text(buf, "\"/>");
    }
    sm_buf_add_text(buf, "</attvalues></node>\n");
}

static void add_edge(sm_buf *buf, uint64_t id, const sm_edge *edge)
{
    sm_notation_add_number(buf, "<edge id=\"", id);
    sm_notation_add_number(buf, "\" source=\"", edge->source);
    sm_notation_add_number(buf, "\" target=\"", edge->target);
    sm_notation_add_number(buf, "\" weight=\"", edge->weight);
    sm_buf_add_text(buf, edge->redirect ? "\" label=\"redirect\"/>\n" : "\"/>\n");
}

const sm_notation sm_gexf_notation = {
    .head = add_head,
    .node = add_node,
    .middle = "</nodes>\n<edges>\n",
    .edge = add_edge,
    .tail = "</edges>\n</graph>\n</gexf>\n",
};

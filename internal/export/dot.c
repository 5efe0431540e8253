#include "export/formats.h"
#include "export/notation.h"
#include "store/output/escape.h"

static void add_head(sm_buf *buf)
{
    sm_buf_add_text(buf, "digraph site {\n"
                         "  graph [rankdir=LR, overlap=false];\n"
                         "  node [shape=box, style=rounded];\n");
}

static void add_node(sm_buf *buf, uint32_t id, const sm_str *values)
{
    sm_notation_add_number(buf, "  ", id);
    for (size_t i = 0; i < SM_ATTRIBUTE_COUNT; i++) {
        if (!values[i].ptr)
            continue;
        sm_buf_add_text(buf, i == SM_ATTRIBUTE_LABEL ? " [" : ", ");
        sm_buf_add_text(buf, sm_attributes[i].name);
        sm_buf_add_char(buf, '=');
        (i == SM_ATTRIBUTE_LABEL ? sm_dot_add_label : sm_dot_add_string)(buf, values[i]);
    }
    sm_buf_add_text(buf, ", URL=");
    sm_dot_add_link(buf, values[SM_ATTRIBUTE_URL]);
    sm_buf_add_text(buf, values[SM_ATTRIBUTE_ERROR].ptr ? ", color=red];\n" : "];\n");
}

static void add_edge(sm_buf *buf, uint64_t id, const sm_edge *edge)
{
    (void)id;
    sm_notation_add_number(buf, "  ", edge->source);
    sm_notation_add_number(buf, " -> ", edge->target);
    if (edge->weight > 1 || edge->redirect) {
        sm_notation_add_number(buf, " [weight=", edge->weight);
        sm_buf_add_text(buf, edge->redirect ? ", style=dashed]" : "]");
    }
    sm_buf_add_text(buf, ";\n");
}

const sm_notation sm_dot_notation = {
    .head = add_head,
    .node = add_node,
    .edge = add_edge,
    .tail = "}\n",
};

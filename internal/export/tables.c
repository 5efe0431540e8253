/* The link graph as two CSV tables, under the column names that Gephi recognises. */
#include "export/formats.h"
#include "export/notation.h"
#include "store/output/escape.h"

static void add_node_header(sm_buf *buf)
{
    sm_buf_add_text(buf, "id");
    for (size_t i = 0; i < SM_ATTRIBUTE_COUNT; i++)
        sm_buf_printf(buf, ",%s", sm_attributes[i].name);
    sm_buf_add_char(buf, '\n');
}

static void add_node(sm_buf *buf, uint32_t id, const sm_str *values)
{
    sm_buf_add_u64(buf, id);
    for (size_t i = 0; i < SM_ATTRIBUTE_COUNT; i++) {
        sm_buf_add_char(buf, ',');
        sm_csv_add_field(buf, values[i]);
    }
    sm_buf_add_char(buf, '\n');
}

static void add_edge_header(sm_buf *buf)
{
    sm_buf_add_text(buf, "source,target,weight,kind\n");
}

static void add_edge(sm_buf *buf, uint64_t id, const sm_edge *edge)
{
    (void)id;
    sm_buf_add_u64(buf, edge->source);
    sm_notation_add_number(buf, ",", edge->target);
    sm_notation_add_number(buf, ",", edge->weight);
    sm_buf_add_char(buf, ',');
    sm_buf_add_text(buf, sm_edge_kind(edge));
    sm_buf_add_char(buf, '\n');
}

const sm_notation sm_edge_table_notation = {.head = add_edge_header, .edge = add_edge};
const sm_notation sm_node_table_notation = {
    .head = add_node_header, .node = add_node, .second = &sm_edge_table_notation};

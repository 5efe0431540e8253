/* The writer behind every graph format, and what a format has to tell it. */
#ifndef SM_EXPORT_NOTATION_H
#define SM_EXPORT_NOTATION_H

#include "base/buf.h"
#include "export/shape.h"

typedef enum sm_attribute_index {
    SM_ATTRIBUTE_LABEL,
    SM_ATTRIBUTE_URL,
    SM_ATTRIBUTE_TITLE,
    SM_ATTRIBUTE_KIND,
    SM_ATTRIBUTE_STATUS,
    SM_ATTRIBUTE_ERROR,
    SM_ATTRIBUTE_CONTENT_TYPE,
    SM_ATTRIBUTE_CLICKS,
    SM_ATTRIBUTE_PAGERANK,
    SM_ATTRIBUTE_URLS,
    SM_ATTRIBUTE_COUNT
} sm_attribute_index;

typedef struct sm_node_attribute {
    const char *name;
    const char *type; /* as GraphML and GEXF both spell it */
} sm_node_attribute;

extern const sm_node_attribute sm_attributes[SM_ATTRIBUTE_COUNT];

/* The file is head, nodes, middle, edges and tail. A table leaves out the nodes or the edges. */
typedef struct sm_notation {
    void (*head)(sm_buf *buf);
    /* `values` has the text of each attribute, absent where the node has none. */
    void (*node)(sm_buf *buf, uint32_t id, const sm_str *values);
    const char *middle;
    void (*edge)(sm_buf *buf, uint64_t id, const sm_edge *edge);
    const char *tail;
    const struct sm_notation *second; /* for the options' `edges_output` */
} sm_notation;

sm_status sm_notation_writer_new(const sm_notation *notation, const sm_format_options *options,
                                 sm_writer *out, sm_error *error);

/* Gives such a writer its graph from the index of the options' `crawls`, with no replay. */
sm_status sm_notation_write_stored(sm_writer writer, sm_stats *stats, sm_error *error);

static inline const char *sm_edge_kind(const sm_edge *edge)
{
    return edge->redirect ? "redirect" : "link";
}

/* Text and then a number, which is most of what an edge consists of. */
static inline void sm_notation_add_number(sm_buf *buf, const char *before, uint64_t number)
{
    sm_buf_add_text(buf, before);
    sm_buf_add_u64(buf, number);
}

#endif

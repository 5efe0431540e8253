/* Builds a document from its elements, in source order. */
#ifndef SM_HTML_BUILDER_H
#define SM_HTML_BUILDER_H

#include "parse/html/scanner.h"
#include "parse/html/text.h"

/* A zeroed one is ready for sm_builder_start. */
typedef struct sm_builder {
    const sm_scan_request *request;
    sm_text_decoder decoder;
    sm_document document;
    sm_buf targets; /* of sm_target */
    sm_buf anchors; /* of sm_str */
    sm_buf json_ld; /* of sm_str */
    sm_buf robots;
    sm_buf agent_robots;
    bool in_body;           /* the caller's to set */
    const char *counted_to; /* the place that `line` is the line of */
    uint32_t line;
} sm_builder;

void sm_builder_deinit(sm_builder *builder);
void sm_builder_start(sm_builder *builder, const sm_scan_request *request,
                      const sm_encoding *encoding);

/* The values of `element` lie in the source, not yet decoded. `state` is its parent's. */
void sm_builder_add(sm_builder *builder, const sm_element *element, uint32_t state);

/* Follows for an HTML element whose content is `raw` text. */
void sm_builder_add_raw(sm_builder *builder, const sm_element *element, sm_str raw);

/* An attribute's value with its white space collapsed; absent if the element lacks it. */
sm_str sm_builder_text(sm_builder *builder, const sm_element *element, sm_attribute attribute,
                       size_t max_characters);

/* NULL if memory ran out on the way. */
const sm_document *sm_builder_finish(sm_builder *builder);

/* One more target, for the caller to fill in; NULL if there is no room for it. */
static inline sm_target *sm_builder_push(sm_builder *builder)
{
    if (builder->document.target_count == builder->request->max_targets) {
        builder->document.has_more_targets = true;
        return NULL;
    }
    sm_target *target = sm_buf_push(&builder->targets, sizeof *target);
    builder->document.target_count += target != NULL;
    return target;
}

/* Valid until the next target is added. */
static inline sm_target *sm_builder_target(sm_builder *builder, size_t index)
{
    return (sm_target *)builder->targets.data + index;
}

#endif

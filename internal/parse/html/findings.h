/* Builds a document from its elements, in source order. */
#ifndef SM_HTML_FINDINGS_H
#define SM_HTML_FINDINGS_H

#include "parse/html/scanner.h"
#include "parse/html/text.h"

/* A zeroed one is ready for sm_findings_start. */
typedef struct sm_findings {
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
} sm_findings;

void sm_findings_deinit(sm_findings *findings);
void sm_findings_start(sm_findings *findings, const sm_scan_request *request,
                       const sm_encoding *encoding);

/* The values of `element` lie in the source, not yet decoded. `state` is its parent's. */
void sm_findings_add(sm_findings *findings, const sm_element *element, uint32_t state);

/* Follows for an HTML element whose content is `raw` text. */
void sm_findings_add_raw(sm_findings *findings, const sm_element *element, sm_str raw);

/* An attribute's value with its white space collapsed; absent if the element lacks it. */
sm_str sm_findings_text(sm_findings *findings, const sm_element *element, sm_attribute attribute,
                        size_t max_characters);

/* NULL if memory ran out on the way. */
const sm_document *sm_findings_finish(sm_findings *findings);

/* One more target, for the caller to fill in; NULL if there is no room for it. */
static inline sm_target *sm_findings_push(sm_findings *findings)
{
    if (findings->document.target_count == findings->request->max_targets) {
        findings->document.has_more_targets = true;
        return NULL;
    }
    sm_target *target = sm_buf_push(&findings->targets, sizeof *target);
    findings->document.target_count += target != NULL;
    return target;
}

/* Valid until the next target is added. */
static inline sm_target *sm_findings_target(sm_findings *findings, size_t index)
{
    return (sm_target *)findings->targets.data + index;
}

#endif

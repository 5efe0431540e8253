/* A scanned document as one line of text, to compare with another or with what a test expects. */
#ifndef SM_TEST_DOCUMENT_H
#define SM_TEST_DOCUMENT_H

#include "parse/html/scanner.h"

static inline void describe_field(sm_buf *out, const char *label, sm_str value)
{
    if (!value.ptr)
        return;
    sm_buf_add_text(out, out->len ? " " : "");
    sm_buf_add_text(out, label);
    sm_buf_add(out, value);
}

/* As in "title=Home /about[About us] asset=/logo.png". */
static inline const char *describe_document(const sm_document *document, sm_buf *out)
{
    static const char *const labels[] = {
        [SM_TARGET_LINK] = "",
        [SM_TARGET_FRAME] = "frame=",
        [SM_TARGET_REFRESH] = "refresh=",
        [SM_TARGET_ASSET] = "asset=",
        [SM_TARGET_SRCSET] = "srcset=",
        [SM_TARGET_CANONICAL] = "canonical=",
        [SM_TARGET_ALTERNATE] = "alternate=",
        [SM_TARGET_NEXT] = "next=",
        [SM_TARGET_PREVIOUS] = "prev=",
        [SM_TARGET_LAZY] = "lazy=",
        [SM_TARGET_LAZY_SRCSET] = "lazyset=",
        [SM_TARGET_LAZY_IMAGE] = "lazyimage=",
        [SM_TARGET_SRCDOC] = "srcdoc=",
        [SM_TARGET_IMPORT_MAP] = "importmap=",
        [SM_TARGET_CSS] = "css=",
        [SM_TARGET_IF_LOCAL] = "if_local=",
    };
    sm_buf_reset(out);
    describe_field(out, "title=", document->title);
    describe_field(out, "h1=", document->h1);
    describe_field(out, "lang=", document->lang);
    describe_field(out, "description=", document->description);
    describe_field(out, "robots=", document->robots);
    describe_field(out, "base=", document->base);
    for (size_t i = 0; i < document->target_count; i++) {
        const sm_target *target = &document->targets[i];
        describe_field(out, labels[target->kind], target->value);
        if (target->text.len)
            sm_buf_printf(out, "[%.*s]", SM_STR_ARG(target->text));
    }
    return sm_buf_text(out);
}

/* The same, and all else that skimming must not change. */
static inline void describe_in_full(const sm_document *document, sm_buf *out)
{
    describe_document(document, out);
    for (size_t i = 0; i < document->anchor_count; i++)
        describe_field(out, "#", document->anchors[i]);
    for (size_t i = 0; i < document->target_count; i++)
        sm_buf_printf(out, " %d%.*s", document->targets[i].region,
                      SM_STR_ARG(document->targets[i].rel));
    for (size_t i = 0; i < document->span_count; i++) {
        const sm_text_span *span = &document->spans[i];
        sm_buf_printf(out, " %d%d%d:", span->region, span->in_noscript, span->is_tooltip);
        sm_buf_add(out, span->text);
    }
}

/* Scans with no limit on targets. */
static inline const char *scan_and_describe(sm_scanner *scanner, sm_scan_request request,
                                            sm_buf *out)
{
    request.max_targets = SIZE_MAX;
    const sm_document *document = sm_scan(scanner, &request);
    return document ? describe_document(document, out) : "out of memory";
}

#endif

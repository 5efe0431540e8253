/* What became of each URL, and which anchors its page has. A zeroed ledger is ready for use. */
#ifndef SM_CHECK_LEDGER_H
#define SM_CHECK_LEDGER_H

#include "base/interner.h"
#include "sitemapper/page.h"

/* Zeroed until its URL is recorded or skipped. */
typedef struct sm_fate {
    uint64_t first_anchor;
    uint32_t anchor_count;
    uint32_t redirect; /* a URL, also by refresh; this and the next three may be SM_NOT_INTERNED */
    uint32_t redirect_fragment;
    uint32_t error_kind;
    uint32_t error_message;
    uint16_t status;
    uint8_t skip; /* sm_skip_reason */
    bool recorded : 1;
    bool is_html : 1;
    bool left_unchecked : 1;
} sm_fate;

typedef struct sm_ledger {
    sm_interner urls;
    sm_interner texts;
    sm_buf fates;   /* of sm_fate, by URL */
    sm_buf anchors; /* of uint64_t: hashes, sorted within each page */
    sm_buf scratch;
} sm_ledger;

void sm_ledger_deinit(sm_ledger *ledger);

/* Whether memory ran out. No number may be used once it has. */
bool sm_ledger_has_failed(const sm_ledger *ledger);

/* These three return the number of the URL. */
uint32_t sm_ledger_add_url(sm_ledger *ledger, sm_str url);
uint32_t sm_ledger_add_page(sm_ledger *ledger, const sm_page *page, bool with_anchors);
uint32_t sm_ledger_add_skip(sm_ledger *ledger, const sm_skip *skip);

/* Valid until the next addition. */
static inline sm_fate *sm_ledger_fate(const sm_ledger *ledger, uint32_t url)
{
    return (sm_fate *)(void *)ledger->fates.data + url;
}

/* Whether a browser finds the place that `fragment` names in the page. */
bool sm_ledger_has_fragment(sm_ledger *ledger, const sm_fate *page, sm_str fragment);

/* The same for an anchor that is `prefix` and then the fragment. */
bool sm_ledger_has_anchor(sm_ledger *ledger, const sm_fate *page, sm_str prefix, sm_str fragment);

#endif

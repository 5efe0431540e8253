/* Applies a crawl's selectors to pages, in a helper process. One selection for each thread. */
#ifndef SM_SELECT_SELECTION_H
#define SM_SELECT_SELECTION_H

#include "page/select/selected.h"
#include "sitemapper/config.h"

typedef struct sm_selection sm_selection;

/*
 * Forks the helper at once, which is cheapest while the process is small. The helper does not
 * outlive the calling thread. `config` must outlive the selection.
 */
sm_status sm_selection_new(const sm_config *config, sm_selection **out, sm_error *error);
void sm_selection_free(sm_selection *selection);

/* `html` is UTF-8. The result lasts until the next call. No page makes this fail. */
sm_status sm_selection_apply(sm_selection *selection, sm_str html, bool is_xhtml, sm_selected *out,
                             sm_error *error);

#endif

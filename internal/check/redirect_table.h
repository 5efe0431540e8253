/*
 * A table of old and new URLs. Its rows are kept in the config as "LINE OLD NEW", so that a stored
 * crawl can resume with them. NEW is a URL, a status such as 410, or empty.
 */
#ifndef SM_CHECK_REDIRECT_TABLE_H
#define SM_CHECK_REDIRECT_TABLE_H

#include "check/verdict.h"
#include "sitemapper/check.h"

/* Adds the file's rows, and each old URL as a start. Paths are on the first start URL's site. */
sm_status sm_redirect_table_read(sm_config *config, const char *path, sm_error *error);

/* Fills in one of the config's rows, with strings in `arena`, and gives its result as a link's. */
sm_link_result sm_verify_redirect_row(sm_verifier *verifier, const char *item, sm_arena *arena,
                                      sm_redirect_row *row);

#endif

/* Makes targets of the links that skimming passed, all in one loop. */
#ifndef SM_HTML_SKIMMED_LINKS_H
#define SM_HTML_SKIMMED_LINKS_H

#include "parse/html/builder.h"
#include "parse/html/skim.h"

/*
 * Reads the skimmer's link tags from `first`, which is a start tag. If the last link is a target
 * and is still open, returns where its text starts; else NULL.
 */
const char *sm_add_skimmed_links(sm_builder *builder, const sm_skimmer *skimmer, size_t first);

#endif

/*
 * Decides when to cut a family of URLs. Each has an allowance of requests that may bring nothing
 * new. A yield, which is a new page in the family or one that it led to, resets that count and
 * raises the allowance.
 */
#ifndef SM_TRAPS_CUTS_H
#define SM_TRAPS_CUTS_H

#include "crawl/traps/families.h"

/*
 * A cut stops doubtful URLs, which were found on pages with nothing new. It stops the others only
 * if the site marks the family as not content, and it never had a new page.
 */
bool sm_family_is_cut(const sm_family_node *family, bool is_doubtful);

/* Appends the evidence against a family that is cut. */
void sm_family_explain_cut(const sm_family_node *family, sm_buf *out);

/* Counts a URL that the cut stops. Returns whether it is to be requested all the same. */
bool sm_family_take_sample(sm_family_node *family);

/* The cut was wrong: the URLs that are waiting get a request each. */
void sm_family_grant_grace(sm_family_node *family);

void sm_family_note_request(sm_family_node *family);
void sm_family_note_reply(sm_family_node *family);

/* A reply brought nothing. `mark` is how the site says that it is not content, or NULL. */
void sm_family_note_dry(sm_family_node *family, const char *mark);

/* Resets the count of requests that brought nothing, and leaves the allowance as it is. */
void sm_family_reopen(sm_family_node *family);

/* Adds one to a total. If `news` is given, it gets a line whenever that has grown by a quarter. */
void sm_family_count(sm_family_node *family, sm_family_total total, sm_buf *news);

/* Applies one such line from any process. Ignores a line that it cannot read. */
void sm_families_learn(sm_families *families, sm_str line);

#endif

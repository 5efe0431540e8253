/* Finding "name:password@" in a URL as it was typed, valid or not. */
#ifndef SM_BASE_CREDENTIALS_H
#define SM_BASE_CREDENTIALS_H

#include "base/str.h"

/* Its length at the start of `rest`, which is what follows "scheme://"; or 0. */
size_t sm_credentials_length(sm_str rest, bool may_have_path);

/* Makes it "...@" in every URL of `text`, with or without a scheme. The text never grows. */
void sm_credentials_hide(char *text);

#endif

/* Tells the pages that are left for their scripts to fill from those that only have scripts. */
#ifndef SM_PAGE_SHELL_H
#define SM_PAGE_SHELL_H

#include "page/reader.h"

/* `page` is the one that `reader` read last. */
bool sm_page_is_shell(sm_reader *reader, const sm_page *page);

/* Whether it has next to nothing besides its navigation, and is not simply a short page. */
bool sm_page_is_blank(sm_reader *reader, const sm_page *page);

#endif

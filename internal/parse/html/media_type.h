/* The media types of pages and style sheets, without their parameters. */
#ifndef SM_HTML_MEDIA_TYPE_H
#define SM_HTML_MEDIA_TYPE_H

#include "base/str.h"

#define SM_TYPE_HTML  SM_STR("text/html")
#define SM_TYPE_XHTML SM_STR("application/xhtml+xml")
#define SM_TYPE_CSS   SM_STR("text/css")

static inline bool sm_type_is_xhtml(sm_str type)
{
    return sm_str_equal_nocase(type, SM_TYPE_XHTML);
}

/* In either syntax. */
static inline bool sm_type_is_html(sm_str type)
{
    return sm_str_equal_nocase(type, SM_TYPE_HTML) || sm_type_is_xhtml(type);
}

#endif

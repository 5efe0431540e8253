/* What elements do to the text that a reader of the page sees. */
#ifndef SM_HTML_LAYOUT_H
#define SM_HTML_LAYOUT_H

#include "parse/html/names.h"
#include "parse/html/unescape.h"

/* Whether the element's tags separate the words on either side. */
static inline bool sm_tag_separates_words(sm_tag tag)
{
    return sm_tag_names[tag].traits & (SM_IS_BLOCK | SM_IS_TABLE_PART | SM_IS_APART);
}

/* Whether the element shows its white space as written. */
static inline bool sm_tag_is_preformatted(sm_tag tag)
{
    return tag == SM_TAG_PRE || tag == SM_TAG_LISTING;
}

/* Whether the element holds code, or markup that is not shown, in place of text. */
static inline bool sm_tag_hides_text(sm_tag tag)
{
    return tag == SM_TAG_SCRIPT || tag == SM_TAG_STYLE || tag == SM_TAG_IFRAME ||
           tag == SM_TAG_NOEMBED || tag == SM_TAG_NOFRAMES;
}

/* How the content of a raw element reads. */
static inline sm_text_kind sm_raw_text_kind(sm_tag tag)
{
    return tag == SM_TAG_TITLE || tag == SM_TAG_TEXTAREA ? SM_TEXT_RCDATA : SM_TEXT_RAW;
}

#endif

/* The element and attribute names that matter here, and what the HTML Standard says of each. */
#ifndef SM_HTML_NAMES_H
#define SM_HTML_NAMES_H

#include "base/block.h"

/* clang-format off */
typedef enum sm_tag {
    SM_TAG_OTHER,
    SM_TAG_A, SM_TAG_ABBR, SM_TAG_ADDRESS, SM_TAG_ANNOTATION_XML, SM_TAG_APPLET, SM_TAG_AREA,
    SM_TAG_ARTICLE, SM_TAG_ASIDE, SM_TAG_AUDIO, SM_TAG_B, SM_TAG_BASE, SM_TAG_BASEFONT,
    SM_TAG_BGSOUND, SM_TAG_BIG, SM_TAG_BLOCKQUOTE, SM_TAG_BODY, SM_TAG_BR, SM_TAG_BUTTON,
    SM_TAG_CAPTION, SM_TAG_CENTER, SM_TAG_CIRCLE, SM_TAG_CITE, SM_TAG_CODE, SM_TAG_COL,
    SM_TAG_COLGROUP, SM_TAG_DD, SM_TAG_DEFS, SM_TAG_DESC, SM_TAG_DETAILS, SM_TAG_DIALOG, SM_TAG_DIR,
    SM_TAG_DIV, SM_TAG_DL, SM_TAG_DT, SM_TAG_ELLIPSE, SM_TAG_EM, SM_TAG_EMBED, SM_TAG_FIELDSET,
    SM_TAG_FIGCAPTION, SM_TAG_FIGURE, SM_TAG_FONT, SM_TAG_FOOTER, SM_TAG_FOREIGNOBJECT, SM_TAG_FORM,
    SM_TAG_FRAME, SM_TAG_FRAMESET, SM_TAG_G, SM_TAG_H1, SM_TAG_H2, SM_TAG_H3, SM_TAG_H4, SM_TAG_H5,
    SM_TAG_H6, SM_TAG_HEAD, SM_TAG_HEADER, SM_TAG_HGROUP, SM_TAG_HR, SM_TAG_HTML, SM_TAG_I,
    SM_TAG_IFRAME, SM_TAG_IMAGE, SM_TAG_IMG, SM_TAG_INPUT, SM_TAG_KBD, SM_TAG_KEYGEN, SM_TAG_LABEL,
    SM_TAG_LEGEND, SM_TAG_LI, SM_TAG_LINE, SM_TAG_LINK, SM_TAG_LISTING, SM_TAG_MAIN,
    SM_TAG_MALIGNMARK, SM_TAG_MARK, SM_TAG_MARQUEE, SM_TAG_MATH, SM_TAG_MENU, SM_TAG_META,
    SM_TAG_MGLYPH, SM_TAG_MI, SM_TAG_MN, SM_TAG_MO, SM_TAG_MS, SM_TAG_MTEXT, SM_TAG_NAV,
    SM_TAG_NOBR, SM_TAG_NOEMBED, SM_TAG_NOFRAMES, SM_TAG_NOSCRIPT, SM_TAG_OBJECT, SM_TAG_OL,
    SM_TAG_OPTION, SM_TAG_P, SM_TAG_PARAM, SM_TAG_PATH, SM_TAG_PICTURE, SM_TAG_PLAINTEXT,
    SM_TAG_POLYGON, SM_TAG_PRE, SM_TAG_Q, SM_TAG_RECT, SM_TAG_RUBY, SM_TAG_S, SM_TAG_SAMP,
    SM_TAG_SCRIPT, SM_TAG_SEARCH, SM_TAG_SECTION, SM_TAG_SELECT, SM_TAG_SMALL, SM_TAG_SOURCE,
    SM_TAG_SPAN, SM_TAG_STOP, SM_TAG_STRIKE, SM_TAG_STRONG, SM_TAG_STYLE, SM_TAG_SUB,
    SM_TAG_SUMMARY, SM_TAG_SUP, SM_TAG_SVG, SM_TAG_TABLE, SM_TAG_TBODY, SM_TAG_TD, SM_TAG_TEMPLATE,
    SM_TAG_TEXT, SM_TAG_TEXTAREA, SM_TAG_TFOOT, SM_TAG_TH, SM_TAG_THEAD, SM_TAG_TIME, SM_TAG_TITLE,
    SM_TAG_TR, SM_TAG_TRACK, SM_TAG_TT, SM_TAG_U, SM_TAG_UL, SM_TAG_USE, SM_TAG_VAR, SM_TAG_VIDEO,
    SM_TAG_WBR, SM_TAG_XMP,
    SM_TAG_COUNT
} sm_tag;

typedef enum sm_attribute {
    SM_ATTR_OTHER,
    SM_ATTR_ACTION, SM_ATTR_ALT, SM_ATTR_ARIA_HIDDEN, SM_ATTR_ARIA_LABEL, SM_ATTR_AS,
    SM_ATTR_BACKGROUND, SM_ATTR_CHARSET, SM_ATTR_CITE, SM_ATTR_COLOR, SM_ATTR_CONTENT, SM_ATTR_DATA,
    SM_ATTR_DATA_BACKGROUND, SM_ATTR_DATA_BACKGROUND_IMAGE, SM_ATTR_DATA_BG, SM_ATTR_DATA_LAZY,
    SM_ATTR_DATA_LAZY_SRC, SM_ATTR_DATA_LAZY_SRCSET, SM_ATTR_DATA_ORIGINAL, SM_ATTR_DATA_POSTER,
    SM_ATTR_DATA_SRC, SM_ATTR_DATA_SRCSET,
    SM_ATTR_ENCODING, SM_ATTR_FACE, SM_ATTR_FORMACTION, SM_ATTR_HEIGHT, SM_ATTR_HREF,
    SM_ATTR_HREFLANG, SM_ATTR_HTTP_EQUIV, SM_ATTR_ID, SM_ATTR_IMAGESRCSET, SM_ATTR_LANG,
    SM_ATTR_METHOD, SM_ATTR_NAME, SM_ATTR_POSTER, SM_ATTR_PROPERTY, SM_ATTR_REL, SM_ATTR_ROLE,
    SM_ATTR_SHADOWROOTMODE, SM_ATTR_SIZE, SM_ATTR_SRC, SM_ATTR_SRCDOC, SM_ATTR_SRCSET,
    SM_ATTR_STYLE, SM_ATTR_TYPE, SM_ATTR_WIDTH, SM_ATTR_XLINK_HREF, SM_ATTR_XML_LANG,
    SM_ATTR_COUNT
} sm_attribute;
/* clang-format on */

typedef enum sm_namespace {
    SM_NS_HTML,
    SM_NS_SVG,
    SM_NS_MATHML,
} sm_namespace;

/* Traits of HTML elements. */
enum {
    SM_IS_BLOCK = 1 << 0,       /* its start tag closes a paragraph */
    SM_IS_SPECIAL = 1 << 1,     /* in the standard's special category for no other trait's sake */
    SM_IS_HEADING = 1 << 2,     /* h1 to h6 */
    SM_IS_SCOPE = 1 << 3,       /* end tags inside it cannot reach what is outside */
    SM_IS_TABLE_PART = 1 << 4,  /* means nothing outside a table */
    SM_IS_EMPTY = 1 << 5,       /* void, or with an end tag that closes nothing else */
    SM_IS_FORMATTING = 1 << 6,  /* subject to the adoption agency algorithm */
    SM_IS_RAW = 1 << 7,         /* holds text and no tags */
    SM_IS_BREAKOUT = 1 << 8,    /* its start tag ends SVG and MathML */
    SM_IS_SIGNIFICANT = 1 << 9, /* can name a target, state a fact or start a region */
    SM_IS_APART = 1 << 10,      /* no block, yet its tags separate words */
    SM_IS_METADATA = 1 << 11,   /* its start tag does not end the head */
    SM_IS_SHAPE = 1 << 12,      /* in SVG, it only draws or groups */
};

typedef struct sm_name {
    sm_str text;
    unsigned traits;
} sm_name;

extern const sm_name sm_tag_names[SM_TAG_COUNT];
extern const sm_name sm_attribute_names[SM_ATTR_COUNT];

/* An element, whichever parser found it. Of its attributes it has those named above. */
typedef struct sm_element {
    sm_tag tag;
    sm_namespace space;
    uint64_t present; /* a bit for each sm_attribute */
    sm_str values[SM_ATTR_COUNT];
} sm_element;

static inline bool sm_element_has(const sm_element *element, sm_attribute attribute)
{
    return element->present >> attribute & 1;
}

/* Absent if the element lacks the attribute. */
static inline sm_str sm_element_get(const sm_element *element, sm_attribute attribute)
{
    return sm_element_has(element, attribute) ? element->values[attribute] : SM_ABSENT;
}

/* Of repeated attributes the first counts; the others go where nothing reads them. */
static inline void sm_element_add(sm_element *element, sm_attribute attribute, sm_str value)
{
    element->values[attribute * !sm_element_has(element, attribute)] = value;
    element->present |= UINT64_C(1) << attribute;
}

#define SM_GOLDEN_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

enum {
    SM_NAME_SLOT_BITS = 11,
    SM_NAME_SLOTS = 1 << SM_NAME_SLOT_BITS,
};

/* A perfect hash of one of the lists above, by a name's length and first eight bytes. */
typedef struct sm_name_index {
    const sm_name *names;
    uint64_t multiplier;
    uint8_t slots[SM_NAME_SLOTS];
    uint64_t keys[SM_TAG_COUNT];
} sm_name_index;

void sm_name_index_init(sm_name_index *index, const sm_name *names, size_t count);

/* Folds letter case. `name` is not empty, and the bytes up to `end` are readable. */
static inline uint64_t sm_name_key(sm_str name, const char *end)
{
    sm_block block = sm_block_load(name.ptr, end);
    size_t excess_bits = (64 - 8 * SM_MIN(name.len, 8)) % 64;
    uint64_t word = sm_word_load(&block) & UINT64_MAX >> excess_bits;
    return word | (word & UINT64_C(0x4040404040404040)) >> 1;
}

static inline unsigned sm_name_slot(const sm_name_index *index, uint64_t key, size_t length)
{
    return (unsigned)((key + length) * index->multiplier >> (64 - SM_NAME_SLOT_BITS));
}

/* The only place in the list that a name with this key and length can have. */
static inline unsigned sm_name_guess(const sm_name_index *index, uint64_t key, size_t length)
{
    return index->slots[sm_name_slot(index, key, length)];
}

/* The place of `name` in the list, or 0. The arguments are those of sm_name_key. */
static inline unsigned sm_name_find(const sm_name_index *index, sm_str name, const char *end)
{
    uint64_t key = sm_name_key(name, end);
    unsigned place = sm_name_guess(index, key, name.len);
    sm_str known = index->names[place].text;
    if (name.len > sizeof key)
        return sm_str_equal_nocase(known, name) ? place : 0;
    /* Without a branch, as none could be predicted. */
    return place * ((index->keys[place] == key) & (known.len == name.len));
}

#endif

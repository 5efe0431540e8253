/* Which element and attribute name which kind of target, whichever parser found the element. */
#ifndef SM_HTML_TARGETS_H
#define SM_HTML_TARGETS_H

#include "parse/html/names.h"
#include "sitemapper/page.h"

typedef enum sm_target_kind {
    SM_TARGET_LINK,
    SM_TARGET_FRAME,   /* a link, unless it is empty */
    SM_TARGET_REFRESH, /* a link within a refresh: see sm_refresh_url */
    SM_TARGET_ASSET,
    SM_TARGET_SRCSET, /* assets: see sm_srcset_next */
    SM_TARGET_CANONICAL,
    SM_TARGET_ALTERNATE, /* the page in the language of its hreflang */
    SM_TARGET_NEXT,
    SM_TARGET_PREVIOUS,
    SM_TARGET_LAZY, /* an asset that a script will load, unless it is a pattern for URLs */
    SM_TARGET_LAZY_SRCSET,
    SM_TARGET_LAZY_IMAGE, /* the same if it names a file or is CSS, and not a colour or a flag */
    SM_TARGET_SRCDOC,     /* a frame's document, with targets of its own */
    SM_TARGET_IMPORT_MAP,
    SM_TARGET_CSS,      /* assets, in a style sheet or attribute */
    SM_TARGET_IF_LOCAL, /* an asset where a folder has it; a server need not answer for it */
} sm_target_kind;

typedef struct sm_target_rule {
    sm_attribute attribute;
    sm_target_kind kind;
    sm_resource expects;                        /* but see sm_target_expects */
    bool (*applies)(const sm_element *element); /* NULL for always */
} sm_target_rule;

/* The rule after `previous`, or after NULL the first, by which `element` names a target. */
const sm_target_rule *sm_target_next_rule(const sm_element *element,
                                          const sm_target_rule *previous);

/* The same for what only scripts, feed readers and sharing previews load. */
const sm_target_rule *sm_target_next_extra_rule(const sm_element *element,
                                                const sm_target_rule *previous);

/* The same for the backgrounds that scripts give to any element. */
const sm_target_rule *sm_target_next_background_rule(const sm_element *element,
                                                     const sm_target_rule *previous);

sm_resource sm_target_expects(const sm_element *element, const sm_target_rule *rule);

/* Whether a list such as a rel has `word`, in any letter case. Spaces and commas separate. */
bool sm_words_contain(sm_str list, sm_str word);

/* Removes one image candidate from `rest` and returns its URL; absent after the last. */
sm_str sm_srcset_next(sm_str *rest);

/* The URL in a Refresh header or meta refresh; absent if it is malformed or only reloads. */
sm_str sm_refresh_url(sm_str content);

/* Whether its delay is under a second. */
bool sm_refresh_is_instant(sm_str content);

#endif

#include "analyse/diff/kinds.h"

const sm_change_info sm_change_kinds[SM_CHANGE_KIND_COUNT] = {
    [SM_CHANGE_INDEXABLE] = {"indexable", "Indexability changed", SM_DIFF_STATE, NULL},
    [SM_CHANGE_ADDED] = {"added", "Added", SM_DIFF_NO_VALUE, NULL},
    [SM_CHANGE_REMOVED] = {"removed", "Removed", SM_DIFF_NO_VALUE, NULL},
    [SM_CHANGE_STATUS] = {"status", "Status changed", SM_DIFF_NO_VALUE, NULL},
    [SM_CHANGE_REDIRECT] = {"redirect", "Redirect changed", SM_DIFF_URL, "redirect"},
    [SM_CHANGE_CONTENT] = {"content", "Content changed", SM_DIFF_TEXT, "contentHash"},
    [SM_CHANGE_TITLE] = {"title", "Title changed", SM_DIFF_TEXT, "title"},
    [SM_CHANGE_DESCRIPTION] = {"description", "Description changed", SM_DIFF_TEXT, "description"},
    [SM_CHANGE_H1] = {"h1", "h1 changed", SM_DIFF_TEXT, "h1"},
    [SM_CHANGE_CANONICAL] = {"canonical", "Canonical changed", SM_DIFF_URL, "canonical"},
    [SM_CHANGE_ROBOTS] = {"robots", "Robots directives changed", SM_DIFF_TEXT, NULL},
    [SM_CHANGE_HREFLANG] = {"hreflang", "hreflang changed", SM_DIFF_LIST, NULL},
    [SM_CHANGE_LANG] = {"lang", "Language changed", SM_DIFF_TEXT, "lang"},
    [SM_CHANGE_TYPE] = {"contentType", "Media type changed", SM_DIFF_TEXT, "contentType"},
    [SM_CHANGE_EXTRACTED] = {"extracted", "Extracted values changed", SM_DIFF_LIST, NULL},
    [SM_CHANGE_REFRESH] = {"refresh", "Refresh changed", SM_DIFF_URL, "refresh"},
    [SM_CHANGE_SITEMAP] = {"sitemap", "Sitemap changed", SM_DIFF_STATE, NULL},
    [SM_CHANGE_JSON_LD] = {"jsonLd", "JSON-LD changed", SM_DIFF_STATE, NULL},
    [SM_CHANGE_BROKEN] = {"newlyBroken", "Newly broken links", SM_DIFF_NO_VALUE, NULL},
};

const sm_change_kind sm_change_order[SM_CHANGE_KIND_COUNT] = {
    SM_CHANGE_INDEXABLE,   SM_CHANGE_ADDED,     SM_CHANGE_REMOVED,   SM_CHANGE_STATUS,
    SM_CHANGE_REDIRECT,    SM_CHANGE_REFRESH,   SM_CHANGE_CONTENT,   SM_CHANGE_TITLE,
    SM_CHANGE_DESCRIPTION, SM_CHANGE_H1,        SM_CHANGE_CANONICAL, SM_CHANGE_ROBOTS,
    SM_CHANGE_HREFLANG,    SM_CHANGE_LANG,      SM_CHANGE_TYPE,      SM_CHANGE_SITEMAP,
    SM_CHANGE_JSON_LD,     SM_CHANGE_EXTRACTED, SM_CHANGE_BROKEN,
};

#include "page/phrases.h"

#include "base/error.h"
#include "base/str.h"

enum {
    MOST_WORDS_OF_AN_ERROR_PAGE = 300,
    LONGEST_ERROR_TITLE = 200,
};

/* A whole part of a title, between separators: "Command not found" is an article. */
#define SEPARATOR "[|:·–—]|\\s-\\s"
static const char not_found_pattern[] =
    "(?:^|" SEPARATOR ")\\s*(?:(?:oops|sorry|error|404)\\W*){0,3}"
    "(?:404\\W*error|error\\W*404|nothing found|"
    "(?:th(?:e|is|at) )?(?:(?:page|file|product|article|post|item) )?"
    "(?:not found|(?:can ?not|can.t|could not|couldn.t) be found|does(?: not|n.t) exist)|"
    "seite nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|não) encontrada|"
    "pagina (?:non trovata|niet gevonden)|страница не найдена|ページが見つかりません|页面不存在)"
    "[\\s.!]*(?:$|" SEPARATOR ")";

/* "Garden maintenance" is a trade, so the word alone must be the whole text. */
static const char maintenance_pattern[] =
    "^\\W*(?:(?:site|website|scheduled) )?(?:maintenance|wartung|mantenimiento|manutenzione|"
    "manutenção|onderhoud)\\W*\\z|"
    "\\b(?:(?:down|offline|closed|unavailable) for|under|undergoing|(?:doing|performing) some) "
    "(?:\\w+ )?maintenance|maintenance mode|(?:^|be )(?:right back|back (?:soon|shortly))|"
    "(?:site|service|shop|store|we)(?: is| are|.re)? (?:temporarily|currently) "
    "(?:unavailable|offline|down)|"
    "wartungsmodus|(?:wegen|aufgrund von) wartungsarbeiten|^wartungsarbeiten\\z|"
    "(?:site|est|sommes|actuellement) en maintenance|(?:sitio|está|estamos) en mantenimiento|"
    "(?:sito|è|siamo) in manutenzione|(?:site|está|estamos) em manutenção|wegens onderhoud|"
    "технические работы|メンテナンス中|维护中";

sm_status sm_phrases_init(sm_phrases *phrases, sm_phrases_kind kind, sm_error *error)
{
    *phrases = (sm_phrases){.match = pcre2_match_data_create(1, NULL)};
    if (!phrases->match)
        return sm_fail_memory(error);
    const char *pattern = kind == SM_PHRASES_NOT_FOUND ? not_found_pattern : maintenance_pattern;
    return sm_regex_compile(sm_str_of(pattern),
                            PCRE2_CASELESS | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                            "the pattern of error pages", &phrases->code, error);
}

void sm_phrases_deinit(sm_phrases *phrases)
{
    pcre2_code_free(phrases->code);
    pcre2_match_data_free(phrases->match);
}

bool sm_phrases_are_in(sm_phrases *phrases, sm_str text)
{
    return text.len && sm_regex_matches(phrases->code, text, phrases->match);
}

static bool are_in_heading(sm_phrases *phrases, sm_str text)
{
    return text.len <= LONGEST_ERROR_TITLE && sm_phrases_are_in(phrases, text);
}

bool sm_phrases_head_page(sm_phrases *phrases, const sm_page *page)
{
    return page->words <= MOST_WORDS_OF_AN_ERROR_PAGE &&
           (are_in_heading(phrases, page->title) || are_in_heading(phrases, page->h1));
}

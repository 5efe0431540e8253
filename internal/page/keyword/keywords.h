/* Which of a crawl's keywords a page contains. One search for each thread. */
#ifndef SM_KEYWORD_KEYWORDS_H
#define SM_KEYWORD_KEYWORDS_H

#include "parse/html/scanner.h"
#include "sitemapper/config.h"

typedef struct sm_keywords sm_keywords;

typedef struct sm_keywords_found {
    const sm_str *keywords; /* as they were given: the phrases, then the patterns */
    size_t count;
    const char *failure; /* why some may be missing, or NULL */
} sm_keywords_found;

static inline bool sm_has_keywords(const sm_config *config)
{
    return config->keywords.count || config->keyword_regexes.count;
}

/* `config` must outlive the search. A bad keyword is SM_ERR_USAGE. */
sm_status sm_keywords_new(const sm_config *config, sm_keywords **out, sm_error *error);
void sm_keywords_free(sm_keywords *keywords);

/* `html` is the source in valid UTF-8, for --keyword-source. The next call ends the result. */
sm_status sm_keywords_search(sm_keywords *keywords, const sm_document *document, sm_str html,
                             sm_keywords_found *out, sm_error *error);

#endif

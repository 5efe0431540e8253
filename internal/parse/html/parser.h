/* The one loop over a page's tokens. Whatever reads HTML gives it handlers. */
#ifndef SM_HTML_PARSER_H
#define SM_HTML_PARSER_H

#include "parse/html/tree.h"

typedef struct sm_parser {
    sm_tokenizer tokenizer;
    bool is_xhtml;
    sm_tree tree;
} sm_parser;

/* Each token comes with the text before it. The handlers apply tags to the tree. */
typedef struct sm_parser_handlers {
    void (*start_tag)(void *context, sm_token *token);
    void (*end_tag)(void *context, const sm_token *token);
    void (*other)(void *context, const sm_token *token); /* also the end of the source */
    /* Optional. Runs before each token, and may consume tokens itself. False stops the loop. */
    bool (*prepare)(void *context);
} sm_parser_handlers;

static inline void sm_parser_init(sm_parser *parser)
{
    sm_tokenizer_init(&parser->tokenizer);
    sm_tree_init(&parser->tree);
}

static inline void sm_parser_start(sm_parser *parser, sm_str source, bool is_xhtml)
{
    sm_tokenizer_start(&parser->tokenizer, source);
    parser->is_xhtml = is_xhtml;
    sm_tree_start(&parser->tree);
}

/* Inline, so that constant handlers are called directly. */
SM_ALWAYS_INLINE void sm_parser_run(sm_parser *parser, const sm_parser_handlers *handlers,
                                    void *context)
{
    sm_token token;
    token.kind = SM_TOKEN_IGNORED;
    while (token.kind != SM_TOKEN_END && (!handlers->prepare || handlers->prepare(context))) {
        parser->tokenizer.allows_cdata =
            parser->is_xhtml || sm_tree_namespace(&parser->tree) != SM_NS_HTML;
        sm_tokenizer_next(&parser->tokenizer, &token);
        if (token.kind == SM_TOKEN_START_TAG)
            handlers->start_tag(context, &token);
        else if (token.kind == SM_TOKEN_END_TAG)
            handlers->end_tag(context, &token);
        else
            handlers->other(context, &token);
    }
}

typedef enum sm_opening {
    SM_OPENING_OPEN, /* the element is the tree's innermost */
    SM_OPENING_VOID,
    SM_OPENING_SELF_CLOSED,
    SM_OPENING_RAW, /* its text is read, and its end tag comes next */
} sm_opening;

/* Follows sm_tree_prepare. `raw` gets the text of a raw element, and is empty for any other. */
static inline sm_opening sm_parser_open(sm_parser *parser, const sm_token *token, sm_str *raw)
{
    const sm_element *element = &token->element;
    bool is_html = element->space == SM_NS_HTML;
    unsigned traits = is_html ? sm_tag_names[element->tag].traits : 0;
    *raw = (sm_str){parser->tokenizer.at, 0};
    if (traits & SM_IS_EMPTY)
        return SM_OPENING_VOID;
    if (token->self_closing && (!is_html || parser->is_xhtml))
        return SM_OPENING_SELF_CLOSED;
    if (traits & SM_IS_RAW) {
        *raw = sm_tokenizer_raw_text(&parser->tokenizer, element->tag, token->name);
        return SM_OPENING_RAW;
    }
    sm_tree_open(&parser->tree, token->name, element);
    return SM_OPENING_OPEN;
}

#endif

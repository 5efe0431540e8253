#include "parse/html/tokenizer.h"

static bool ends_tag_name(char c)
{
    return sm_is_space(c) || c == '/' || c == '>';
}

static inline const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && sm_is_space(*at))
        at++;
    return at;
}

/* The first white space, '>', `stop` or `other_stop`; or `end`. */
SM_ALWAYS_INLINE const char *word_end(const char *at, const char *end, char stop, char other_stop)
{
    for (;; at += SM_BLOCK_BYTES) {
        sm_block block = sm_block_load(at, end);
        sm_block spaces = (block == ' ') | ((block >= '\t') & (block <= '\r') & (block != '\v'));
        sm_block stops = (block == (signed char)stop) | (block == (signed char)other_stop);
        unsigned found = sm_block_bits(spaces | stops | (block == '>'));
        if (found)
            return at + __builtin_ctz(found);
        if (end - at <= SM_BLOCK_BYTES)
            return end;
    }
}

/* `at` follows the opening quote. Returns what follows the closing one. */
SM_ALWAYS_INLINE const char *read_quoted(const char *at, const char *end, char quote, sm_str *value)
{
    const char *close = sm_block_find(at, end, quote);
    *value = sm_str_between(at, close);
    return close < end ? close + 1 : end;
}

/* `at` follows the '='. Returns where the value ends. */
SM_ALWAYS_INLINE const char *read_value(const char *at, const char *end, sm_str *value)
{
    at = skip_spaces(at, end);
    if (at < end && (*at == '"' || *at == '\''))
        return read_quoted(at + 1, end, *at, value);
    *value = sm_str_between(at, word_end(at, end, '>', '>'));
    return at + value->len;
}

SM_ALWAYS_INLINE bool read_attribute(const char **cursor, const char *end, sm_str *name,
                                     sm_str *value)
{
    const char *at = *cursor;
    if (at < end && *at == '>')
        return false;
    size_t length = end - at > SM_BLOCK_BYTES + 1 ? sm_usual_name_length(at) : 0;
    if (length) {
        *name = (sm_str){at + 1, length};
        *cursor = read_quoted(at + length + 3, end, '"', value);
        return true;
    }
    while (at < end && (sm_is_space(*at) || *at == '/'))
        at++;
    *cursor = at;
    if (at == end || *at == '>')
        return false;

    /* Even a '=' belongs to the name when it comes first. */
    *name = sm_str_between(at, word_end(at + 1, end, '/', '='));
    at = skip_spaces(at + name->len, end);
    *value = (sm_str){at, 0};
    *cursor = at < end && *at == '=' ? read_value(at + 1, end, value) : at;
    return true;
}

bool sm_tokenizer_attribute(sm_str *rest, sm_str *name, sm_str *value)
{
    const char *end = rest->ptr + rest->len;
    bool found = read_attribute(&rest->ptr, end, name, value);
    *rest = sm_str_between(rest->ptr, end);
    return found;
}

/* Whether any attribute means something only on this element. */
static bool has_own_attributes(sm_tag tag)
{
    return (sm_tag_names[tag].traits & (SM_IS_SIGNIFICANT | SM_IS_RAW)) || tag == SM_TAG_USE ||
           tag == SM_TAG_FONT || tag == SM_TAG_ANNOTATION_XML;
}

/* `at` is the first letter of the name. A tag that the source ends in is dropped. */
static void read_tag(sm_tokenizer *tokenizer, const char *at, sm_token *token)
{
    const char *end = tokenizer->end;
    token->name = sm_str_between(at, word_end(at, end, '/', '/'));
    token->element.tag = sm_name_find(&tokenizer->tags, token->name, end);
    token->element.present = 0;
    at += token->name.len;

    if (tokenizer->known_tag_end >= at && tokenizer->known_tag_end[-1] != '/' &&
        !has_own_attributes(token->element.tag))
        at = tokenizer->known_tag_end;

    const char *attributes_end = at;
    sm_str name;
    sm_str value;
    while (read_attribute(&at, end, &name, &value)) {
        sm_element_add(&token->element, sm_name_find(&tokenizer->attributes, name, end), value);
        attributes_end = at;
    }
    token->self_closing = at > attributes_end && at[-1] == '/';
    if (at == end)
        token->kind = SM_TOKEN_END;
    tokenizer->at = at < end ? at + 1 : end;
}

static const char *after_bracket(const char *at, const char *end)
{
    at = sm_block_find(at, end, '>');
    return at < end ? at + 1 : end;
}

/* `content` follows the "<!--", whose dashes also serve a "-->", but not a "--!>". */
static const char *after_comment(const char *content, const char *end)
{
    for (const char *at = content; (at = sm_block_find(at, end, '>')) < end; at++) {
        if (at[-1] == '-' && at[-2] == '-')
            return at + 1;
        if (at - content >= 3 && memcmp(at - 3, "--!", 3) == 0)
            return at + 1;
    }
    return end;
}

/* `rest` follows the "<!". */
static void read_declaration(sm_tokenizer *tokenizer, sm_str rest, sm_token *token)
{
    const char *end = tokenizer->end;
    const sm_str cdata_open = SM_STR("[CDATA[");
    token->kind = SM_TOKEN_IGNORED;
    if (sm_str_starts_with(rest, SM_STR("--"))) {
        tokenizer->at = after_comment(rest.ptr + 2, end);
    } else if (tokenizer->allows_cdata && sm_str_starts_with(rest, cdata_open)) {
        rest = sm_str_drop(rest, cdata_open.len);
        const char *close = memmem(rest.ptr, rest.len, "]]>", 3);
        token->kind = SM_TOKEN_CDATA;
        token->cdata = sm_str_between(rest.ptr, close ? close : end);
        tokenizer->at = close ? close + 3 : end;
    } else {
        tokenizer->at = after_bracket(rest.ptr, end);
    }
}

/* `at` follows a '<' and is not the end. False if the '<' is only text. */
static bool read_markup(sm_tokenizer *tokenizer, const char *at, sm_token *token)
{
    const char *end = tokenizer->end;
    bool closes = *at == '/' && at + 1 < end;
    if (sm_is_alpha(at[closes])) {
        token->kind = closes ? SM_TOKEN_END_TAG : SM_TOKEN_START_TAG;
        read_tag(tokenizer, at + closes, token);
    } else if (*at == '!') {
        read_declaration(tokenizer, sm_str_between(at + 1, end), token);
    } else if (closes || *at == '?') {
        token->kind = SM_TOKEN_IGNORED;
        tokenizer->at = after_bracket(at, end);
    } else {
        return false;
    }
    return true;
}

/* Skimming stops right at one. */
static inline const char *find_bracket(const char *at, const char *end)
{
    return at < end && *at == '<' ? at : sm_block_find(at, end, '<');
}

void sm_tokenizer_next(sm_tokenizer *tokenizer, sm_token *token)
{
    const char *text = tokenizer->at;
    const char *end = tokenizer->end;
    for (const char *at = text; end - (at = find_bracket(at, end)) > 1; at++) {
        token->text_before = sm_str_between(text, at);
        if (read_markup(tokenizer, at + 1, token))
            return;
    }
    token->kind = SM_TOKEN_END;
    token->text_before = sm_str_between(text, end);
    tokenizer->at = end;
}

void sm_tokenizer_start(sm_tokenizer *tokenizer, sm_str source)
{
    tokenizer->at = source.ptr ? source.ptr : "";
    tokenizer->end = tokenizer->at + source.len;
    tokenizer->allows_cdata = false;
    tokenizer->known_tag_end = tokenizer->at;
}

/* Whether `opener`, `name` and a byte that ends a name stand at `at`. */
static bool is_tag_at(const char *at, const char *end, sm_str opener, sm_str name)
{
    sm_str rest = sm_str_between(at, end);
    return rest.len > opener.len + name.len && sm_str_starts_with(rest, opener) &&
           sm_str_starts_with_nocase(sm_str_drop(rest, opener.len), name) &&
           ends_tag_name(at[opener.len + name.len]);
}

typedef struct raw_search {
    const char *at;
    const char *end;
    char initial; /* of the element's name, in lower case */
} raw_search;

/* Scripts are long and full of '<'. Moves up to one that may start the end tag or a "<!--". */
SM_ALWAYS_INLINE void pass_raw_masks(sm_isa isa, raw_search *search)
{
    const char *at = search->at;
    for (; search->end - at >= SM_MASK_BYTES + 2; at += SM_MASK_BYTES) {
        uint64_t found =
            sm_mask_equal(isa, at, '<') & (sm_mask_letter(isa, at + 2, (uint8_t)search->initial) |
                                           sm_mask_equal(isa, at + 2, '-'));
        if (found) {
            at += __builtin_ctzll(found);
            break;
        }
    }
    search->at = sm_block_find(at, search->end, '<');
}

SM_FOR_EACH_ISA(pass_raw_text, pass_raw_masks, raw_search)

/*
 * `at` follows a "<!--" in a script. Returns the end tag or the '>' of the "-->", whichever comes
 * first. In between, a "<script" hides the next end tag.
 */
static const char *script_escape_end(const char *at, const char *end, sm_str name)
{
    bool hidden = false;
    for (; at < end; at++) {
        if (*at == '>' && at[-1] == '-' && at[-2] == '-')
            break;
        if (*at != '<')
            continue;
        if (is_tag_at(at, end, SM_STR("</"), hidden ? SM_STR("script") : name)) {
            if (!hidden)
                break;
            hidden = false;
        } else if (is_tag_at(at, end, SM_STR("<"), SM_STR("script"))) {
            hidden = true;
        }
    }
    return at;
}

sm_str sm_tokenizer_raw_text(sm_tokenizer *tokenizer, sm_tag tag, sm_str name)
{
    const sm_str escape = SM_STR("<!--");
    const char *text = tokenizer->at;
    const char *end = tokenizer->end;
    raw_search search = {tag == SM_TAG_PLAINTEXT ? end : text, end, sm_to_lower(name.ptr[0])};
    for (;;) {
        pass_raw_text(tokenizer->isa, &search);
        if (search.at == end || is_tag_at(search.at, end, SM_STR("</"), name))
            break;
        if (tag == SM_TAG_SCRIPT && sm_str_starts_with(sm_str_between(search.at, end), escape))
            search.at = script_escape_end(search.at + escape.len, end, name);
        else
            search.at++;
    }
    tokenizer->at = search.at;
    return sm_str_between(text, search.at);
}

void sm_tokenizer_init(sm_tokenizer *tokenizer)
{
    *tokenizer = (sm_tokenizer){.isa = sm_best_isa()};
    sm_name_index_init(&tokenizer->tags, sm_tag_names, SM_TAG_COUNT);
    sm_name_index_init(&tokenizer->attributes, sm_attribute_names, SM_ATTR_COUNT);
}

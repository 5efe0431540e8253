#include "store/record/abridge.h"

#define TYPE         ",\"type\":\"internal\""
#define TEXT_KEY     ",\"text\":\""
#define NO_REL       ",\"rel\":\"\""
#define FOLLOWED     ",\"follow\":true}"
#define NOT_FOLLOWED ",\"follow\":false}"

/* Never at just any brace: yajl reads a string again for each piece that ends inside it. */
sm_str sm_cut_through_link(sm_str *rest)
{
    const char *end = rest->ptr + rest->len;
    for (const char *at = rest->ptr; (at = memchr(at, '}', (size_t)(end - at)));) {
        sm_str piece = sm_str_between(rest->ptr, ++at);
        if (sm_str_ends_with(piece, SM_STR(FOLLOWED)) ||
            sm_str_ends_with(piece, SM_STR(NOT_FOLLOWED))) {
            *rest = sm_str_between(at, end);
            return piece;
        }
    }
    return SM_ABSENT;
}

bool sm_abridge(sm_str piece, sm_abridged *out)
{
    if (!sm_str_ends_with(piece, SM_STR("\"" NO_REL FOLLOWED)))
        return false;
    size_t text_end = piece.len - SM_STR(NO_REL FOLLOWED).len;
    const char *quote = memrchr(piece.ptr, '"', text_end - 1);
    if (!quote || !sm_str_ends_with(sm_str_between(piece.ptr, quote + 1), SM_STR(TYPE TEXT_KEY)))
        return false;
    const char *text = quote + 1 - SM_STR(TEXT_KEY).len;
    *out = (sm_abridged){
        .head = sm_str_between(piece.ptr, text - SM_STR(TYPE).len),
        .text = sm_str_between(text, piece.ptr + text_end),
        .brace = sm_str_drop(piece, piece.len - 1),
    };
    return true;
}

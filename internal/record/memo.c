#include "record/memo.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/str.h"

enum {
    NOTE_COUNT = 4096,
    MAX_JSON_BYTES = UINT8_MAX,
};

/* Where a string lies in the JSON. */
typedef struct place {
    uint8_t offset;
    uint8_t len;
} place;

typedef struct note {
    place url;
    place text;
    place rel;
    uint8_t type;
    bool follow;
    uint8_t json_len;
    char json[MAX_JSON_BYTES];
} note;

/* Direct-mapped: a new note replaces the one that has its place. */
struct sm_memo {
    note notes[NOTE_COUNT];
};

sm_memo *sm_memo_new(void)
{
    return calloc(1, sizeof(sm_memo));
}

static sm_str string_at(sm_str json, place where)
{
    return (sm_str){json.ptr + where.offset, where.len};
}

bool sm_memo_recall(const sm_memo *memo, sm_str json, sm_link *out)
{
    const note *known = &memo->notes[sm_hash(json) % NOTE_COUNT];
    if (!sm_str_equal((sm_str){known->json, known->json_len}, json))
        return false;
    *out = (sm_link){
        .url = string_at(json, known->url),
        .text = string_at(json, known->text),
        .rel = string_at(json, known->rel),
        .type = known->type,
        .follow = known->follow,
    };
    return true;
}

/* A string that had escapes lies elsewhere. */
static bool locate(sm_str json, sm_str string, place *out)
{
    uintptr_t offset = string.len ? (uintptr_t)string.ptr - (uintptr_t)json.ptr : 0;
    *out = (place){(uint8_t)offset, (uint8_t)string.len};
    return offset < json.len;
}

void sm_memo_add(sm_memo *memo, sm_str json, const sm_link *link)
{
    place url;
    place text;
    place rel;
    if (json.len > MAX_JSON_BYTES || !locate(json, link->url, &url) ||
        !locate(json, link->text, &text) || !locate(json, link->rel, &rel))
        return;
    note *fresh = &memo->notes[sm_hash(json) % NOTE_COUNT];
    fresh->url = url;
    fresh->text = text;
    fresh->rel = rel;
    fresh->type = (uint8_t)link->type;
    fresh->follow = link->follow;
    fresh->json_len = (uint8_t)json.len;
    memcpy(fresh->json, json.ptr, json.len);
}

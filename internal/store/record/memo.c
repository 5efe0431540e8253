#include "store/record/memo.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/str.h"

enum {
    NOTE_COUNT = 1 << 16,
    MAX_JSON_BYTES = UINT8_MAX,
};

/* Where a string lies in the JSON. */
typedef struct place {
    uint8_t offset;
    uint8_t len;
} place;

typedef struct note {
    uint64_t hash;
    place url;
    place text;
    place rel;
    uint8_t json_len;
    uint8_t type : 7;
    bool follow : 1;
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
    uint64_t hash = sm_hash(json);
    const note *known = &memo->notes[hash % NOTE_COUNT];
    if (known->hash != hash || known->json_len != json.len)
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
    note fresh = {
        .hash = sm_hash(json),
        .json_len = (uint8_t)json.len,
        .type = link->type,
        .follow = link->follow,
    };
    if (json.len <= MAX_JSON_BYTES && locate(json, link->url, &fresh.url) &&
        locate(json, link->text, &fresh.text) && locate(json, link->rel, &fresh.rel))
        memo->notes[fresh.hash % NOTE_COUNT] = fresh;
}

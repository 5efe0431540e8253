/*
 * The targets of one page's links, packed to about half their size. Links that stand together often
 * got their numbers together, so a target is its distance from the one before, if a byte holds
 * that.
 */
#ifndef SM_GRAPH_TARGETS_H
#define SM_GRAPH_TARGETS_H

#include "base/buf.h"

/* What the first byte of a target says. */
enum {
    SM_TARGET_SAME = 64,   /* around this, a distance */
    SM_TARGET_SHORT = 128, /* from here on, a number's upper half; the lower follows */
    SM_TARGET_LONG = 255,  /* the whole number follows */
};

/* A place in a packed list. */
typedef struct sm_targets {
    const uint8_t *next;
    uint32_t left;
    uint32_t last;
} sm_targets;

static inline void sm_targets_pack(sm_buf *buf, const uint32_t *ids, size_t count)
{
    uint8_t *next = (uint8_t *)sm_buf_reserve(buf, count * (1 + sizeof *ids));
    if (!next)
        return;
    uint32_t last = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        uint32_t near = SM_TARGET_SAME + id - last;
        if (near < SM_TARGET_SHORT) {
            *next++ = (uint8_t)near;
        } else if (SM_TARGET_SHORT + (id >> 16) < SM_TARGET_LONG) {
            *next++ = (uint8_t)(SM_TARGET_SHORT + (id >> 16));
            next = mempcpy(next, &(uint16_t){(uint16_t)id}, sizeof(uint16_t));
        } else {
            *next++ = SM_TARGET_LONG;
            next = mempcpy(next, &id, sizeof id);
        }
        last = id;
    }
    buf->len = (size_t)((char *)next - buf->data);
}

/* The `count` targets that were packed when `buf` had the length `offset`. */
static inline sm_targets sm_targets_at(const sm_buf *buf, size_t offset, uint32_t count)
{
    return (sm_targets){.next = (const uint8_t *)sm_buf_str(buf).ptr + offset, .left = count};
}

/* False after the last. */
static inline bool sm_targets_next(sm_targets *targets, uint32_t *id)
{
    if (!targets->left)
        return false;
    targets->left--;
    uint32_t code = *targets->next++;
    if (code < SM_TARGET_SHORT) {
        targets->last += code - SM_TARGET_SAME;
    } else if (code < SM_TARGET_LONG) {
        uint16_t lower;
        memcpy(&lower, targets->next, sizeof lower);
        targets->next += sizeof lower;
        targets->last = (code - SM_TARGET_SHORT) << 16 | lower;
    } else {
        uint32_t whole;
        memcpy(&whole, targets->next, sizeof whole);
        targets->next += sizeof whole;
        targets->last = whole;
    }
    *id = targets->last;
    return true;
}

#endif

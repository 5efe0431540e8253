/* The keys of crawl.json that both its writer and its reader take from a table. */
#ifndef SM_FILES_METADATA_KEYS_H
#define SM_FILES_METADATA_KEYS_H

#include "sitemapper/stats.h"

#define GENERATOR "sitemapper/" SM_VERSION

static const struct {
    const char *key;
    size_t offset;
} counters[] = {
    {"discovered", offsetof(sm_stats, discovered)},
    {"crawled", offsetof(sm_stats, crawled)},
    {"errors", offsetof(sm_stats, errors)},
    {"resumed", offsetof(sm_stats, resumed)},
    {"queued", offsetof(sm_stats, queued)},
    {"queuePeak", offsetof(sm_stats, queue_peak)},
    {"inFlightPeak", offsetof(sm_stats, in_flight_peak)},
    {"bytesReceived", offsetof(sm_stats, bytes_received)},
    {"elapsedMs", offsetof(sm_stats, elapsed_ms)},
};

static const struct {
    const char *key;
    size_t offset;
    bool is_text;
} family_fields[] = {
    {"pattern", offsetof(sm_family, pattern), true},
    {"example", offsetof(sm_family, example), true},
    {"requests", offsetof(sm_family, requests), false},
    {"newPages", offsetof(sm_family, new_pages), false},
    {"ledTo", offsetof(sm_family, led_to), false},
    {"skipped", offsetof(sm_family, skipped), false},
    {"evidence", offsetof(sm_family, evidence), true},
};

#endif

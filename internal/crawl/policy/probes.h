/* Probes ask again for pages that were good, to learn when a site is away and when it is back. */
#ifndef SM_POLICY_PROBES_H
#define SM_POLICY_PROBES_H

#include "crawl/policy/known_pages.h"

/* One series, which goes on until enough in a row have passed. */
typedef struct sm_probes {
    unsigned page;             /* its place among the good pages */
    uint32_t wanted_signature; /* of that page, which may since have lost its place */
    uint32_t wanted_counts;
    unsigned needed; /* a rate limit may let one through by chance, but not two */
    unsigned passed;
    bool is_alone;
    bool has_failed;
} sm_probes;

typedef enum sm_probe_result {
    SM_PROBE_DONE,
    SM_PROBE_AGAIN, /* at once, and alone */
    SM_PROBE_AWAY,  /* probe again after a pause */
} sm_probe_result;

/* The site was last known to answer at `from_us`. */
typedef struct sm_outage {
    int64_t from_us;
    int64_t noticed_us; /* 0 if there has been none */
    int64_t until_us;   /* INT64_MAX while it lasts */
} sm_outage;

/* Begins or ends `outage`. `is_grouped` says that replies like this one have been held. */
sm_probe_result sm_probes_note(sm_probes *probes, const sm_known_pages *known,
                               const sm_evidence *reply, bool is_grouped, sm_outage *outage);

#endif

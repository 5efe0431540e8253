/* The names of the enumerations that records hold, by value. */
#ifndef SM_BASE_NAMES_H
#define SM_BASE_NAMES_H

#include "sitemapper/page.h"

/* Of a fixed size, so that it can be copied without a call. */
typedef struct sm_enum_name {
    char text[31];
    uint8_t len;
} sm_enum_name;

#define SM_NAME(literal)                                                                           \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

extern const sm_enum_name sm_link_type_names[SM_LINK_TYPE_COUNT];
extern const sm_enum_name sm_region_names[SM_REGION_COUNT];
extern const sm_enum_name sm_resource_names[SM_RESOURCE_COUNT];
extern const sm_enum_name sm_skip_reason_names[SM_SKIP_REASON_COUNT];
extern const sm_enum_name sm_seed_kind_names[SM_SEED_KIND_COUNT];

#endif

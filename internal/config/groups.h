/* Every option that fills an sm_config. */
#ifndef SM_CONFIG_GROUPS_H
#define SM_CONFIG_GROUPS_H

#include "sitemapper/options.h"

enum {
    SM_MAX_CONFIG_GROUPS = 16
};

/* Binds all the groups to `config`. The result points to `room`. */
sm_options sm_config_options(sm_config *config, sm_option_binding room[SM_MAX_CONFIG_GROUPS]);

/* The options of all the groups in turn, then NULL. */
const sm_option *sm_config_option_at(size_t index);

#endif

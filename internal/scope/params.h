/* Parameters that are no part of a page's identity. */
#ifndef SM_SCOPE_PARAMS_H
#define SM_SCOPE_PARAMS_H

#include "parse/url/url.h"
#include "scope/sessions.h"
#include "sitemapper/config.h"

/* Takes out session ids and what --drop-param and --ignore-query name. The rest keeps its bytes. */
void sm_params_drop(const sm_config *config, const sm_sessions *sessions, sm_url *url,
                    sm_arena *arena);

#endif

/* The URL Standard's host parser. */
#ifndef SM_URL_HOST_H
#define SM_URL_HOST_H

#include "base/arena.h"

/* The serialised host, in `arena` or in `text` itself; absent if it is invalid. */
sm_str sm_host_parse(sm_str text, sm_arena *arena);

/* Whether a serialised host is an IPv4 or IPv6 address. */
bool sm_host_is_address(sm_str host);

#endif

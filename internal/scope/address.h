#ifndef SM_SCOPE_ADDRESS_H
#define SM_SCOPE_ADDRESS_H

#include <sys/socket.h>

#include "parse/url/url.h"

/* Loopback, private, link-local or otherwise not on the public internet, in any IPv6 wrapping. */
bool sm_address_is_private(const struct sockaddr *address);

/* The same by the host's spelling alone, which is all that a proxy leaves to judge. */
bool sm_address_host_is_private(const sm_url *url);

/* Whether the host is spelt as this machine: localhost, 127.x.x.x or [::1]. */
bool sm_address_host_is_loopback(const sm_url *url);

#endif

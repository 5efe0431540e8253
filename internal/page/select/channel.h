/* Messages over the socket between a crawl and its helper. False means that the peer is lost. */
#ifndef SM_SELECT_CHANNEL_H
#define SM_SELECT_CHANNEL_H

#include "base/buf.h"

/* How it went with a page. Only the first comes with an answer. */
typedef enum sm_parse_result {
    SM_PARSE_DONE,
    SM_PARSE_ABORTED,
    SM_PARSE_TOO_SLOW,
    SM_PARSE_NO_MEMORY,
    SM_PARSE_TOO_MUCH,
    SM_PARSE_LOST,
} sm_parse_result;

/* The `note` of a page is whether it is XHTML, and that of an answer its sm_parse_result. */
bool sm_channel_send(int socket, unsigned note, sm_str body);

/* Replaces `body`. Running out of memory also gives false. */
bool sm_channel_receive(int socket, unsigned *note, sm_buf *body);

#endif

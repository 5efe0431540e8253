/* A server's reply in the form that the browser is given. */
#ifndef SM_RENDER_REPLY_H
#define SM_RENDER_REPLY_H

#include "net/render/render.h"

/* For how long the headers let any page reuse the reply; 0 if they do not. */
int64_t sm_reply_lifetime_s(const sm_render_reply *reply);

/*
 * Appends the parameters of Fetch.fulfillRequest, but for the request's id. With `is_lasting` the
 * browser may keep the reply in its own memory, whatever the server said.
 */
void sm_reply_encode(const sm_render_reply *reply, bool is_lasting, sm_buf *out);

/* Appends the bytes that `text` stands for, if it is base64. */
void sm_base64_decode(sm_str text, sm_buf *out);

#endif

/* The URL Standard's percent-encode sets. */
#ifndef SM_URL_PERCENT_H
#define SM_URL_PERCENT_H

#include "base/buf.h"

/* The most bytes that one byte can become. */
#define SM_PERCENT_GROWTH 3

typedef enum sm_percent_set {
    SM_PERCENT_CONTROL = 1 << 0,
    SM_PERCENT_FRAGMENT = 1 << 1,
    SM_PERCENT_QUERY = 1 << 2,
    SM_PERCENT_HTTP_QUERY = 1 << 3,
    SM_PERCENT_PATH = 1 << 4,
    SM_PERCENT_USERINFO = 1 << 5,
} sm_percent_set;

/* Writes "%XX". This and the next return the end of what they wrote. */
char *sm_percent_escape(char *out, char byte);
char *sm_percent_encode(char *out, sm_str text, sm_percent_set set);

void sm_percent_add_escape(sm_buf *out, char byte);

/* Appends `text` with everything escaped but ASCII letters, digits and `kept`. */
void sm_percent_add(sm_buf *out, sm_str text, const char *kept);

#endif

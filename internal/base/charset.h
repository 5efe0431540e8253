/* Converting between character sets, with iconv. */
#ifndef SM_BASE_CHARSET_H
#define SM_BASE_CHARSET_H

#include <iconv.h>

#include "base/buf.h"

/* As iconv_open, but NULL on failure. */
iconv_t sm_iconv_open(const char *to, const char *from);

/*
 * Converts `rest` as far as it can, and leaves the remainder in it. False if it stopped at an
 * invalid character, as opposed to the end or a character that the end cuts short.
 */
bool sm_iconv_convert(iconv_t descriptor, sm_str *rest, sm_buf *out);

/* Returns to the initial state, and appends whatever that takes. */
void sm_iconv_finish(iconv_t descriptor, sm_buf *out);

bool sm_starts_with_utf16_mark(sm_str bytes);

/* Appends text that starts with such a mark as UTF-8. False if only a part of it is valid. */
bool sm_utf16_decode(sm_str bytes, sm_buf *out);

#endif

/* Single code points of UTF-8, for code that escapes text on its way out. */
#ifndef SM_BASE_UTF8_H
#define SM_BASE_UTF8_H

#include "base/buf.h"

#define SM_REPLACEMENT_CHARACTER 0xFFFDU

/*
 * Removes one code point from `rest`, which must not be empty. Each maximal run that cannot begin
 * a character reads as one U+FFFD, as the Encoding Standard prescribes.
 */
uint32_t sm_utf8_next(sm_str *rest);

/* At most `size` bytes, and no part of a character. */
sm_str sm_utf8_take(sm_str text, size_t size);

bool sm_utf8_is_valid(sm_str text);

/* Writes one to four bytes and says how many. */
size_t sm_utf8_encode(uint32_t code_point, char *out);

void sm_utf8_add(sm_buf *buf, uint32_t code_point);

/* A control character or a bidi override. */
bool sm_is_terminal_control(uint32_t code_point);

/* Removes one character from `rest`, and says whether it is valid and none of those. */
bool sm_utf8_next_is_printable(sm_str *rest);

/* Overwrites control characters, bidi overrides and invalid bytes with '?'. */
void sm_utf8_mask_controls(char *text, size_t len);

/* Appends `text`, masked in the same way. */
void sm_utf8_add_masked(sm_buf *buf, sm_str text);

#endif

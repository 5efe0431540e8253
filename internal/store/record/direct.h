/*
 * A general parser costs by the token, and a record has hundreds. So one that is spelled exactly as
 * the encoder spells it is read by its table, and only other spellings and damage reach yajl.
 */
#ifndef SM_RECORD_DIRECT_H
#define SM_RECORD_DIRECT_H

#include "store/record/decoder.h"

/*
 * Fills the decoder's record, which then points into `line`, and returns the length of its text. 0
 * unless the line is one such record, with or without a newline.
 */
size_t sm_record_read_directly(sm_record_decoder *decoder, sm_str line);

/* The URL of a line that begins and ends as a page does. False for any other line. */
bool sm_page_url_read_directly(sm_str line, sm_str *out);

#endif

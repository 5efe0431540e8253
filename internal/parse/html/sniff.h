/* What a document says about its own encoding. Each function gives NULL when it says nothing. */
#ifndef SM_HTML_SNIFF_H
#define SM_HTML_SNIFF_H

#include "parse/html/encoding.h"
#include "parse/html/tokenizer.h"

/* Removes a byte order mark from `body`. */
const sm_encoding *sm_sniff_bom(sm_str *body);

const sm_encoding *sm_sniff_meta(const sm_element *meta);
const sm_encoding *sm_sniff_xml_declaration(sm_str body);

/* The standard's prescan of the first 1024 bytes, for which `tokenizer` is started anew. */
const sm_encoding *sm_sniff_prescan(sm_tokenizer *tokenizer, sm_str body);

/* Never NULL: UTF-8 for a body that is valid as such and not just ASCII, else windows-1252. */
const sm_encoding *sm_sniff_undeclared(sm_str body);

#endif

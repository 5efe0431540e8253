#include "parse/html/link_header.h"

/* Removes `c`, and any white space before it, if `rest` goes on with it. */
static bool skip(sm_str *rest, char c)
{
    *rest = sm_str_trim(*rest);
    return sm_str_skip(rest, (sm_str){&c, 1});
}

/* Escapes stay as written, since no relation or language has one. */
static sm_str take_value(sm_str *rest)
{
    if (!skip(rest, '"'))
        return sm_str_trim(sm_str_remove_before(rest, ";,"));
    size_t length = 0;
    while (length < rest->len && rest->ptr[length] != '"')
        length += rest->ptr[length] == '\\' ? 2 : 1;
    sm_str value = sm_str_take(*rest, length);
    *rest = sm_str_drop(*rest, length + 1);
    return value;
}

bool sm_link_header_next(sm_str *rest, sm_element *link)
{
    while (skip(rest, ','))
        continue;
    if (!skip(rest, '<'))
        return false;
    sm_str href = sm_str_cut(rest, '>');
    *link = (sm_element){.tag = SM_TAG_LINK};
    while (skip(rest, ';')) {
        sm_str name = sm_str_trim(sm_str_remove_before(rest, "=;,"));
        sm_str value = skip(rest, '=') ? take_value(rest) : SM_STR("");
        if (sm_str_equal_nocase(name, SM_STR("rel")))
            sm_element_add(link, SM_ATTR_REL, value);
        else if (sm_str_equal_nocase(name, SM_STR("hreflang")))
            sm_element_add(link, SM_ATTR_HREFLANG, value);
        else if (sm_str_equal_nocase(name, SM_STR("anchor")) && value.len)
            href = SM_ABSENT;
    }
    if (href.ptr)
        sm_element_add(link, SM_ATTR_HREF, href);
    return true;
}

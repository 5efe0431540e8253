#include "parse/html/regions.h"

#include "parse/html/targets.h"

static bool has_role(const sm_element *element, sm_str role)
{
    return sm_words_contain(sm_element_get(element, SM_ATTR_ROLE), role);
}

sm_region sm_region_of(const sm_element *element, sm_region outer, bool in_section)
{
    static const struct {
        sm_str name;
        sm_region region; /* unknown for the parent's */
    } roles[] = {
        {SM_STR_INIT("navigation"), SM_REGION_NAV},
        {SM_STR_INIT("banner"), SM_REGION_HEADER},
        {SM_STR_INIT("contentinfo"), SM_REGION_FOOTER},
        {SM_STR_INIT("complementary"), SM_REGION_ASIDE},
        {SM_STR_INIT("main"), SM_REGION_CONTENT},
        /* Footnotes are written as asides with one of these. */
        {SM_STR_INIT("note"), SM_REGION_UNKNOWN},
        {SM_STR_INIT("doc-footnote"), SM_REGION_UNKNOWN},
    };
    for (size_t i = 0; sm_element_has(element, SM_ATTR_ROLE) && i < SM_COUNT(roles); i++) {
        if (has_role(element, roles[i].name))
            return roles[i].region ? roles[i].region : outer;
    }
    bool is_outermost = outer == SM_REGION_CONTENT && !in_section;
    switch (element->space == SM_NS_HTML ? element->tag : SM_TAG_OTHER) {
    case SM_TAG_NAV:
        return SM_REGION_NAV;
    case SM_TAG_ASIDE:
        return SM_REGION_ASIDE;
    case SM_TAG_MAIN:
        return SM_REGION_CONTENT;
    case SM_TAG_HEADER:
        return is_outermost ? SM_REGION_HEADER : outer;
    case SM_TAG_FOOTER:
        return is_outermost ? SM_REGION_FOOTER : outer;
    default:
        return outer;
    }
}

bool sm_role_is_section(const sm_element *element)
{
    return has_role(element, SM_STR("main")) || has_role(element, SM_STR("article"));
}

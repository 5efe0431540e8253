/* Finds an attribute among those written in a tag, and compares its value as a selector asks. */
#ifndef SM_CSS_VALUE_H
#define SM_CSS_VALUE_H

#include "parse/css/selector.h"

/* Still escaped, and absent if there is none. The name may be in any letter case. */
sm_str sm_css_raw_value(sm_str attributes, sm_str name);

/* `test` is an attribute test with a comparison. */
bool sm_css_value_passes(sm_str value, const sm_css_test *test, bool any_case);

#endif

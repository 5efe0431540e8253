/* The files under web/, as C strings. */
#ifndef SM_VIEW_ASSETS_H
#define SM_VIEW_ASSETS_H

#pragma GCC visibility push(hidden)
extern const char sm_view_body[];
extern const char sm_view_style[];
extern const char sm_view_script[];
#pragma GCC visibility pop

#endif

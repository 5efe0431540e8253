/* The file name in a Content-Disposition header (RFC 6266). */
#ifndef SM_MIRROR_DISPOSITION_H
#define SM_MIRROR_DISPOSITION_H

#include "base/arena.h"

/* In UTF-8 if the header is sound, without any folders. Absent if there is none. Not yet safe. */
sm_str sm_disposition_name(sm_str header, sm_arena *arena);

#endif

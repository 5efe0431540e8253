/* The inside of a helper process, where gumbo runs. */
#ifndef SM_SELECT_HELPER_H
#define SM_SELECT_HELPER_H

#include <sys/types.h>

#include "page/select/rules.h"

/* Answers pages until `socket` closes. For a child that was forked with every signal blocked. */
_Noreturn void sm_helper_main(const sm_rules *rules, int socket, pid_t parent);

#endif

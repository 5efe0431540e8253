/* A working folder that lasts for one test. */
#ifndef SM_TEST_SCRATCH_H
#define SM_TEST_SCRATCH_H

/* Makes an empty folder the working one. */
void scratch_enter(void);

/* Removes that folder. */
void scratch_leave(void);

/* Like `rm -rf`. */
void scratch_remove(const char *path);

#endif

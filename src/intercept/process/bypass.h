/* Finds the communication that the wrappers do not see, and that would pass for useful time. */
#ifndef SCT_INTERCEPT_PROCESS_BYPASS_H
#define SCT_INTERCEPT_PROCESS_BYPASS_H

/* Tells libsct if another tool takes a call before our wrapper, or if the program is linked to an
 * MPI call that can wait and has no wrapper. It judges by the symbols of what is loaded now. */
void sct_bypass_check(void);

#endif

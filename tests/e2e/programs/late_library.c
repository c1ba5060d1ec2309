/* A library with a timer that is never stopped, and one in its destructor. */
#include <sct.h>

__attribute__((constructor)) static void load(void) { sct_start(sct_timer("open")); }

__attribute__((destructor)) static void unload(void) { SCT_SCOPE("clean-up"); }

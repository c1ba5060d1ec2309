/* Keeps the program's dlerror() from libsct's own dealings with the loader.
 *
 * Every dlsym() or dlopen() forgets the thread's last error, and frees the text that dlerror() gave
 * for it, which the program may be about to print. No call puts an error back, so the C library's
 * record of it is set aside meanwhile. */
#ifndef SCT_BASE_LOADER_ERROR_H
#define SCT_BASE_LOADER_ERROR_H

/* Takes the calling thread's record away, and returns it. */
void *sct_loader_error_take(void);
/* Drops any error since then, and gives the record back. */
void sct_loader_error_restore(void *const *record);

/* When the block ends, dlerror() is again what it is here. */
#define SCT_KEEP_DLERROR                                                                           \
  __attribute__((cleanup(sct_loader_error_restore), unused)) void *const dlerror_ =                \
      sct_loader_error_take()

#endif

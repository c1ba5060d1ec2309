/* The ranges that are open on each thread, whichever interface marked them.
 *
 * Timers nest, and ranges need not. When one ends before those that began inside it, these go on
 * as a new call outside it, so that each keeps its whole time. */
#ifndef SCT_INTERCEPT_ANNOTATIONS_OPEN_RANGES_H
#define SCT_INTERCEPT_ANNOTATIONS_OPEN_RANGES_H

/* The number of a range, or -1 while nothing is measured. Either text may be NULL. */
int sct_annotation_named(const char *domain, const char *name);

/* Any address names a `stack`. A pop ends the latest push onto it by the calling thread. */
void sct_annotation_push(const void *stack, int range);
void sct_annotation_pop(const void *stack);

/* For ranges that are ended by name, in any order, and maybe by another thread. */
void sct_annotation_start(int range);
void sct_annotation_stop(int range);

#endif

/* Keeps samples and call sites with their library when that is unloaded, and another may take its
 * addresses. */
#ifndef SCT_CORE_SAMPLING_UNLOADING_H
#define SCT_CORE_SAMPLING_UNLOADING_H

/* Call it before and after each dlclose. It notes the objects that have been loaded since the last
 * call, and hands those that have gone to the tallies in them. */
void sct_unloading_look(void);

#endif

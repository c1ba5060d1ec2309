/* The descriptors that counters hold for long go to high numbers, so that the program's files get
 * the numbers that they would alone. Linux can open a file only at the lowest free number, so each
 * has that one for a moment first. */
#ifndef SCT_SOURCES_EVENTS_HIGH_DESCRIPTORS_H
#define SCT_SOURCES_EVENTS_HIGH_DESCRIPTORS_H

/* How many libsct may hold: a quarter of the limit. */
long sct_descriptor_allowance(void);

/* Closes `descriptor` and returns a high copy of it, or -1 with errno set. It passes -1 on. */
int sct_move_descriptor_up(int descriptor);

#endif

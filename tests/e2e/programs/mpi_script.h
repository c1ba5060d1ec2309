/* Takes libsct's place behind the wrappers, with an ideal clock that only work() advances. So the
 * tests of the ideal network assert exact numbers and do not sleep. */
#ifndef MPI_SCRIPT_H
#define MPI_SCRIPT_H

/* Before MPI_Init. The ideal network is wanted if SCT_IDEAL_NETWORK is set. */
void script_attach(void);
/* Levels the clocks of all ranks; expect() counts from here. */
void begin(const char *name);
void work(int seconds);
void expect(int seconds);
void check(int truth);
/* Prints "ok", "off" or "lost: WHY", after a line for each failure. */
void script_report(void);

#endif

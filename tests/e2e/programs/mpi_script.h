/* Gives libsct a clock that only work() advances, so that calls of MPI take no time. Each
 * expectation ends a timer of its own, and test_mpi_replay.py compares that with what the replay
 * found. */
#ifndef MPI_SCRIPT_H
#define MPI_SCRIPT_H

/* Levels the clocks of all ranks; expect() counts from here. */
void begin(const char *name);
void work(int seconds);
/* That the rank has got so far on the ideal network. */
void expect(int seconds);
void check(int truth);
/* Collective. */
void script_report(void);

#endif

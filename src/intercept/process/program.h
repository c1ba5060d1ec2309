/* The life of the timer "(program)", and what all wrappers share. */
#ifndef SCT_INTERCEPT_PROCESS_PROGRAM_H
#define SCT_INTERCEPT_PROCESS_PROGRAM_H

#include "config.h"
#include "hooks/hooks.h"

#define SCT_HIDDEN __attribute__((visibility("hidden")))

/* NULL while nothing is measured; wrappers then only forward. */
extern const struct sct_hooks *sct_core SCT_HIDDEN;

/* Above 0 inside a wrapped MPI or OpenSHMEM call, MPI_Init and shmem_init included, whether or not
 * sct_core is set: threads that start there are the library's, and not the program's. */
extern _Thread_local int sct_call_depth SCT_HIDDEN SCT_TLS_MODEL;

/* Sets sct_core if libsct's constructor is still to come: other libraries' may start threads. */
void sct_program_attach_early(void);

/* For the end of MPI_Init or shmem_init: calls `meet`, which may take its time to find the other
 * ranks, and then starts "(program)" afresh. Call it even if sct_core is NULL: a program that a
 * script started under sct run is measured from `meet` on. Only the first call counts. */
void sct_program_started(void (*meet)(void));

/* Whether this process is measured, and is to make the report of sct run. */
bool sct_program_reports(void);

/* For the start of MPI_Finalize or shmem_finalize: stops "(program)". */
void sct_program_ending(void);

/* For when the program has no more use for MPI: stops "(program)" and, under sct run, makes the
 * report, which is collective. Only the first call counts. */
void sct_program_ended(struct sct_attendance attendance);

#endif

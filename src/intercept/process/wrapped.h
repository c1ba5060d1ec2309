/* The place of this process in a job under sct run.
 *
 * Every descendant inherits the preloaded library, but one process per rank reports. That is the
 * one that sct run became, through any number of execs, unless a descendant starts MPI first: the
 * former is then a wrapper, such as a script. */
#ifndef SCT_INTERCEPT_PROCESS_WRAPPED_H
#define SCT_INTERCEPT_PROCESS_WRAPPED_H

#include <stdbool.h>

enum sct_role {
  SCT_ROLE_LINKED,  /* not under sct run */
  SCT_ROLE_PROGRAM, /* makes the report */
  SCT_ROLE_HELPER,
};

enum sct_role sct_run_role(void);

/* MPI has started here: takes the report if no ancestor has, and frees descendants of sct run. */
void sct_run_claim(void);

/* True if a descendant has taken the report. It answers once. */
bool sct_run_superseded(void);

/* The profile to write, or NULL. */
const char *sct_run_output(void);

/* Takes libsct out of the environment that descendants get. False if it was not in LD_PRELOAD. */
bool sct_run_release(void);

/* The seconds for which this process has lived, or the script around it that sct run became, to
 * about a hundredth. An exec does not start them anew. 0 if there is no /proc. */
double sct_run_age(void);

#endif

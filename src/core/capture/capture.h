/* Turns what this process has measured so far into a profile. */
#ifndef SCT_CORE_CAPTURE_CAPTURE_H
#define SCT_CORE_CAPTURE_CAPTURE_H

#include "profile/process.h"
#include "replay/rank_log.h"

/* A context's communicator, seen from that of the report. */
struct sct_context_group {
  enum { SCT_LEFT_OUT, SCT_IF_USED, SCT_INCLUDED } presence;
  int group, size, rank;
};

struct sct_capture_request {
  int rank;
  /* One for each of the first `contexts`. The first that is included becomes context 0. */
  const struct sct_context_group *groups;
  int contexts;
  int timer; /* the only one to take, or SCT_EACH_ONE */
  bool nested;
  bool whole_run;           /* for sct run: "(program)" is a timer like the others */
  bool histories;           /* if they were kept */
  double interval;          /* that the other ranks' series have, or 0 */
  struct sct_rank_log *log; /* an empty one to fill in for a replay, or NULL */
  bool keep_warnings;       /* for another capture that follows */
  bool from_outside; /* on a thread of ours, perhaps while a signal has stopped the program's */
};

/* Fills an empty profile with names and facts, and `process` with the values. Nothing is folded.
 * Call it inside sct_try(). */
void sct_capture(const struct sct_capture_request *request, struct sct_profile *profile,
                 struct sct_process *process);

/* The interval that series need by now. */
double sct_capture_interval(void);

/* The threads that a report made now would number, and whether it would show them. */
int sct_capture_threads(bool *threaded);

#endif

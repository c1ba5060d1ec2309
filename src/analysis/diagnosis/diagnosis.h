/* Why a run loses time: the one ranking of causes that every format quotes. doc/diagnosis.md has
 * the model behind it. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_DIAGNOSIS_H
#define SCT_ANALYSIS_DIAGNOSIS_DIAGNOSIS_H

#include "profile/profile.h"

enum sct_loss_cause {
  SCT_STARVATION,
  SCT_IDLE_RANKS,
  SCT_IMBALANCE,
  SCT_WAITING_IN_TURN,
  SCT_DATA_TRANSFER,
  SCT_UNSPLIT_COMMUNICATION,
  SCT_SERIAL_CODE,
  SCT_THREAD_IMBALANCE,
  SCT_RUNTIME_OVERHEAD,
  SCT_FILE_IO,
  SCT_SLOW_NODE,
  SCT_SLOW_FIRST_CALL,
  SCT_SLOW_CALLS,
  SCT_DRIFTING_CALLS,
  SCT_MEASUREMENT,
  SCT_IDLE_GPU,
  SCT_GPU_COPIES,
  SCT_LOSS_CAUSES
};

struct sct_cause_words {
  const char *key;   /* for scripts: "openmp_serial" */
  const char *label; /* for people: "Serial code" */
};
extern const struct sct_cause_words sct_cause_words[SCT_LOSS_CAUSES];

struct sct_loss {
  enum sct_loss_cause cause;
  int path;             /* the timer to change, or -1 */
  sct_number_set ranks; /* the slow ones, or the idle ones; empty if all are alike */
  double seconds;       /* by which the run could be shorter */
  char *text;           /* a sentence or two with the cause, the timer, the seconds and the ranks */
  char *place;          /* the function that holds the largest part, with its line; or NULL */
  char *advice;         /* a sentence on what to try */
};
/* The headline first, and then by seconds. Empty if nothing matters. */
typedef SCT_ARRAY(struct sct_loss) sct_diagnosis;

sct_diagnosis sct_diagnose(const struct sct_profile *profile);
void sct_diagnosis_free(sct_diagnosis *diagnosis);

#endif

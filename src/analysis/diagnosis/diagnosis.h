/* Why a run loses time: the one ranking of causes that every format quotes. doc/diagnosis.md has
 * the model behind it. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_DIAGNOSIS_H
#define SCT_ANALYSIS_DIAGNOSIS_DIAGNOSIS_H

#include "analysis/diagnosis/findings.h"
#include "analysis/diagnosis/groups.h"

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
  SCT_REFAULTING,
  SCT_LOSS_CAUSES
};

struct sct_cause_words {
  const char *key;   /* for scripts: "openmp_serial" */
  const char *label; /* for people: "Serial code" */
};
extern const struct sct_cause_words sct_cause_words[SCT_LOSS_CAUSES];

struct sct_loss {
  enum sct_loss_cause cause;
  const char *title;    /* the cause's label, or words that fit this loss better */
  int path;             /* the timer to change, or -1 */
  sct_number_set ranks; /* the slow ones, or the idle ones; empty if all are alike */
  double seconds;       /* by which the run could be shorter */
  double most, mean;    /* the times that `text` gives for the slowest and the mean one, or NAN */
  char *text;           /* a sentence or two with the cause, the timer, the seconds and the ranks */
  char *place;          /* the function that holds the largest part, with its line; or NULL */
  int frame;            /* that `text` names in the outline of the timer, or -1 */
  char *advice;         /* a sentence on what to try */
  bool is_explained;    /* so that a place in the code would add nothing */
  /* Only of one that the replay has measured: the work, twice the standard error of `seconds`, and
   * the ranks that wait. */
  const struct sct_delay *delay;
  double uncertainty;
  sct_number_set waiting_ranks;
};
typedef SCT_ARRAY(struct sct_loss) sct_losses;

/* The largest piece of work: a timer's own, or a function or a kernel in it. */
struct sct_work {
  int path;            /* -1 if nothing ran */
  char *place;         /* the function or kernel that `text` names, with its line; or NULL */
  int frame;           /* of that function in the outline of the timer, or -1 */
  double seconds;      /* of the mean rank of the run */
  bool is_code;        /* the figures are of that place, and not of the timer */
  char *figures;       /* as `text` gives them: "1.20 s, 12.0% of the run" */
  char *text, *advice; /* the advice may be NULL */
  char *second;        /* a sentence on a function that takes nearly as long, or NULL */
};

/* Of the run. A smaller loss does not lead the verdict. */
#define SCT_LEADING_SHARE 0.1

/* The largest thing that the reader can change. */
struct sct_verdict {
  const struct sct_loss *loss; /* that leads it; NULL if the largest piece of work does */
  char *text;
  const char *advice; /* or NULL */
};

struct sct_diagnosis {
  sct_groups groups;
  struct sct_findings findings;
  sct_losses losses; /* the headline first, and then by seconds; none in a narrowed view */
  struct sct_work work;
  struct sct_verdict verdict;
};

/* `baseline` may be NULL. The result is valid as long as the profile is unchanged. */
struct sct_diagnosis sct_diagnose(const struct sct_profile *profile,
                                  const struct sct_baseline *baseline);
void sct_diagnosis_free(struct sct_diagnosis *diagnosis);

#endif

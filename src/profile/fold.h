/* The one way to add up a rank's rows. Every sum and every format starts from it. */
#ifndef SCT_PROFILE_FOLD_H
#define SCT_PROFILE_FOLD_H

#include "profile/view.h"

struct sct_fold {
  enum {
    /* Workers' rows count too, and time that two rows hold counts once. Calls always add up. */
    SCT_BY_PATH,
    /* As SCT 1.0 shows them: each of the program's timers, with all that a thread did in it. */
    SCT_BY_TIMER,
    SCT_BY_NAME, /* the same, but timers of one name count as the first of them */
  } key;
  int phases;  /* enum sct_merging */
  int context; /* or SCT_ALL_CONTEXTS */
};

/* The rows of one key and thread. `sum` has that thread, and the path or the timer. */
struct sct_total {
  int context;
  struct sct_row sum;
  bool ran;        /* the thread started the timer itself, and not within its serial interval */
  double own_time; /* of those calls */
};
typedef SCT_ARRAY(struct sct_total) sct_totals;

/* By path, or by context and timer; then by thread, with the serial phase last. */
sct_totals sct_fold(const struct sct_profile *profile, const struct sct_process *process,
                    struct sct_fold how);
void sct_totals_free(sct_totals *totals);

/* The phases that the profile's choices select for the classic report. */
static inline int sct_chosen_phases(const struct sct_profile *profile) {
  return profile->run.threaded ? profile->choices.merging : SCT_APART;
}

#endif

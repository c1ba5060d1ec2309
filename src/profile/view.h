/* What a writer is given: a profile, and a way to the detail of its ranks. The ranks may be in
 * memory or at the other end of a network, so they come one at a time. */
#ifndef SCT_PROFILE_VIEW_H
#define SCT_PROFILE_VIEW_H

#include "profile/process.h"

enum { SCT_ALL_CONTEXTS = -1 };

/* `process` is valid until the call returns. */
typedef void sct_visitor(const struct sct_process *process, void *data);

struct sct_baseline;

struct sct_view {
  const struct sct_profile *profile;
  /* NULL if there is no detail, as in a profile that was stored reduced. */
  bool (*each_process)(const struct sct_view *view, int context, sct_visitor *visit, void *data);
  void *source;                        /* for each_process */
  const struct sct_baseline *baseline; /* or NULL */
  const char *file;                    /* that is being written, for HDF5; or NULL */
  bool all;                            /* the summary is to have every row and table */
  bool colour; /* the text goes through memory, but on to a terminal that takes colour */
};

/* Visits, in order, the ranks that have a part in `context`; ranks whose data is missing are
 * passed over. Rows of other contexts may be there or not. Each call is a pass over the whole
 * job, so make few. False, with errno set, if memory ran out. */
static inline bool sct_each_process(const struct sct_view *view, int context, sct_visitor *visit,
                                    void *data) {
  return !view->each_process || view->each_process(view, context, visit, data);
}

/* A profile with its ranks in memory: one process's own, or what a reader has read. */
struct sct_stored {
  struct sct_profile profile;
  SCT_ARRAY(struct sct_process) processes; /* by rank; none if it was stored reduced */
};

struct sct_view sct_stored_view(const struct sct_stored *stored);
/* Puts the processes in the order of their ranks. */
void sct_stored_sort(struct sct_stored *stored);
void sct_stored_free(struct sct_stored *stored);

#endif

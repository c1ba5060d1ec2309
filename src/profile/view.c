#include "profile/view.h"

static bool each_stored_process(const struct sct_view *view, int context, sct_visitor *visit,
                                void *data) {
  const struct sct_stored *stored = view->source;
  SCT_EACH (process, stored->processes)
    if (context == SCT_ALL_CONTEXTS || sct_process_rank_in(process, context) >= 0)
      visit(process, data);
  return true;
}

struct sct_view sct_stored_view(const struct sct_stored *stored) {
  return (struct sct_view){.profile = &stored->profile,
                           .each_process = stored->processes.count ? each_stored_process : NULL,
                           .source = (void *)stored};
}

static int order_processes(const void *left, const void *right) {
  const struct sct_process *a = left, *b = right;
  return SCT_ORDER(a->rank, b->rank);
}

void sct_stored_sort(struct sct_stored *stored) { SCT_SORT(stored->processes, order_processes); }

void sct_stored_free(struct sct_stored *stored) {
  SCT_EACH (process, stored->processes) sct_process_free(process);
  free(stored->processes.at);
  sct_profile_free(&stored->profile);
  *stored = (struct sct_stored){.profile = sct_profile_empty()};
}

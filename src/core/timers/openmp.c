#include "core/timers/openmp.h"

/* Weak, so that they are NULL in a program without OpenMP. */
int omp_get_level(void) __attribute__((weak, visibility("default")));
int omp_get_thread_num(void) __attribute__((weak, visibility("default")));
int omp_get_ancestor_thread_num(int level) __attribute__((weak, visibility("default")));
int omp_get_max_threads(void) __attribute__((weak, visibility("default")));

int sct_openmp_nowhere(void) { return 0; }

static int one_thread(void) { return 1; }

struct sct_openmp_queries sct_openmp = {
    .level = sct_openmp_nowhere, .thread_number = sct_openmp_nowhere, .max_threads = one_thread};

bool sct_openmp_loaded(void) { return sct_openmp.ancestor_number; }

void sct_openmp_use(const struct sct_openmp_queries *queries) {
  if (!sct_openmp_loaded() && queries->level && queries->thread_number &&
      queries->ancestor_number && queries->max_threads)
    sct_openmp = *queries;
}

void sct_openmp_find(void) {
  sct_openmp_use(&(struct sct_openmp_queries){omp_get_level, omp_get_thread_num,
                                              omp_get_ancestor_thread_num, omp_get_max_threads});
}

int sct_openmp_number(void) {
  int levels = sct_openmp.level();
  for (int level = 2; level <= levels; level++)
    if (sct_openmp.ancestor_number(level) > 0) return SCT_IN_INNER_TEAM;
  return levels ? sct_openmp.ancestor_number(1) : 0;
}

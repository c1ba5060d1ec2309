/* Without nesting, the order in which timers started still tells which is inside which. */
#include "analysis/diagnosis/job_state.h"

#include <math.h>
#include <string.h>

struct open_timer {
  const char *name;
  int thread, depth;
  double running_for;
  bool innermost;
};
typedef SCT_ARRAY(struct open_timer) open_timers;

static int outermost_first(const struct open_timer *a, const struct open_timer *b) {
  int order = SCT_ORDER(b->running_for, a->running_for);
  if (!order) order = SCT_ORDER(a->depth, b->depth);
  return order ? order : strcmp(a->name, b->name);
}

static int by_thread(const void *left, const void *right) {
  const struct open_timer *a = left, *b = right;
  return a->thread != b->thread ? SCT_ORDER(a->thread, b->thread) : outermost_first(a, b);
}

/* Which thread got to a timer first is chance, and must not part ranks that are alike. */
static int for_printing(const void *left, const void *right) {
  const struct open_timer *a = left, *b = right;
  int order = SCT_ORDER(b->innermost, a->innermost);
  if (!order) order = a->innermost ? strcmp(a->name, b->name) : by_thread(a, b);
  return order;
}

/* The serial phase encloses the team's work, in which thread 0 is the main thread. */
static void mark_innermost(open_timers *open) {
  SCT_SORT(*open, by_thread);
  SCT_EACH (timer, *open) {
    const struct open_timer *next = timer + 1 < open->at + open->count ? timer + 1 : NULL;
    timer->innermost = !next || (next->thread != timer->thread && next->thread != 0);
  }
}

/* Each name once, as far as `named` knows. NULL if that leaves none. */
static char *join(const open_timers *open, bool innermost, const char *separator,
                  struct sct_map *named) {
  SCT_ARRAY(char) text = {0};
  SCT_EACH (timer, *open) {
    if (timer->innermost != innermost || sct_map_get(named, (uintptr_t)timer->name, 0) >= 0)
      continue;
    sct_map_put(named, (uintptr_t)timer->name, 0, 0);
    const char *gap = text.count ? separator : "";
    memcpy(SCT_EXTEND(text, strlen(gap)), gap, strlen(gap));
    memcpy(SCT_EXTEND(text, strlen(timer->name)), timer->name, strlen(timer->name));
  }
  if (text.at) SCT_PUSH(text);
  return text.at;
}

struct sct_position sct_position_of(const struct sct_profile *profile,
                                    const struct sct_process *process) {
  open_timers open = {0};
  SCT_EACH (row, process->rows) {
    const struct sct_path *path = &profile->paths.at[row->path];
    /* Every rank is in "(program)". */
    if (row->running && !sct_is_program(path))
      *SCT_PUSH(open) =
          (struct open_timer){path->name, row->thread, path->depth, row->running_for, false};
  }
  mark_innermost(&open);
  struct sct_position position = {.for_seconds = open.count ? INFINITY : 0};
  SCT_EACH (timer, open)
    if (timer->innermost) position.for_seconds = fmin(position.for_seconds, timer->running_for);
  SCT_SORT(open, for_printing);
  struct sct_map named = {0};
  position.inside = join(&open, true, " and ", &named);
  position.within = join(&open, false, " > ", &named);
  sct_map_free(&named);
  free(open.at);
  return position;
}

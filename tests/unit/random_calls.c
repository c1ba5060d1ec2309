/* Random sequences of calls, wrong ones included, against a simple model. */
#include "scripted.h"

#include <math.h>

enum { TIMERS = 6, CONTEXTS = 3, THREADS = 3, LANES = THREADS + 1, SERIAL = THREADS, STEPS = 4000 };

struct totals {
  int calls;
  double time, counted;
};

/* A timer's open intervals on one thread, innermost last. A repeated start joins the innermost. */
struct open {
  int depth;
  struct interval {
    int context, lane, repeats;
  } at[2 * CONTEXTS];
};

static struct {
  int timers, stack[STEPS], stacked;
  bool deleted[TIMERS];
  struct totals totals[TIMERS][CONTEXTS][LANES];
  struct open open[THREADS][TIMERS];
} model;

static unsigned long seed;
static int counter;
static bool scripted_time;

static int current_context(void) { return model.stacked ? model.stack[model.stacked - 1] : 0; }

static bool is_live(int timer) {
  return timer >= 0 && timer < model.timers && !model.deleted[timer];
}

static void start(int thread, int lane, int timer) {
  sct_start(timer);
  if (!is_live(timer)) return;
  struct open *open = &model.open[thread][timer];
  for (int i = 0; i < open->depth; i++) {
    if (open->at[i].context != current_context() || open->at[i].lane != lane) continue;
    open->at[open->depth - 1].repeats++;
    return;
  }
  open->at[open->depth++] = (struct interval){current_context(), lane, 0};
  model.totals[timer][current_context()][lane].calls++;
}

static void stop(int thread, int timer) {
  sct_stop(timer);
  struct open *open = is_live(timer) ? &model.open[thread][timer] : NULL;
  if (open && open->depth && open->at[open->depth - 1].repeats-- == 0) open->depth--;
}

static void add_to_open(int thread, struct totals gain) {
  for (int timer = 0; timer < TIMERS; timer++) {
    const struct open *open = &model.open[thread][timer];
    for (const struct interval *each = open->at; each < open->at + open->depth; each++) {
      struct totals *totals = &model.totals[timer][each->context][each->lane];
      totals->calls += gain.calls;
      totals->time += gain.time;
      totals->counted += gain.counted;
    }
  }
}

static void reset(int timer) {
  memset(model.totals[timer], 0, sizeof model.totals[timer]);
  for (int thread = 0; thread < THREADS; thread++) {
    const struct open *open = &model.open[thread][timer];
    for (int i = 0; i < open->depth; i++)
      model.totals[timer][open->at[i].context][open->at[i].lane].calls = 1;
  }
}

static void switch_context(int context, bool entering) {
  (entering ? sct_context_start : sct_context_stop)(context);
  if (context >= CONTEXTS) return;
  int above = model.stacked;
  while (above && model.stack[above - 1] != context) above--;
  if (entering) model.stack[model.stacked++] = context;
  if (entering || !above) return;
  memmove(&model.stack[above - 1], &model.stack[above],
          (size_t)(model.stacked-- - above) * sizeof(int));
}

static void compare_profile(void) {
  const struct sct_stored *stored = captured_profile();
  struct totals seen[TIMERS][CONTEXTS][LANES] = {0};
  SCT_EACH (row, stored->processes.at->rows) {
    const struct sct_path *path = &stored->profile.paths.at[row->path];
    struct totals *totals =
        &seen[path->name[0] - 'a'][path->context][row->thread < 0 ? SERIAL : row->thread];
    totals->calls += (int)row->calls;
    totals->time += row->time;
    SCT_EACH (measured, row->values)
      if (sct_is_counter(sct_metric_of(&stored->profile, measured->metric)))
        totals->counted += measured->amount;
  }
  for (int i = 0; i < TIMERS * CONTEXTS * LANES; i++) {
    int timer = i / LANES / CONTEXTS, context = i / LANES % CONTEXTS, lane = i % LANES;
    struct totals want = is_live(timer) ? model.totals[timer][context][lane] : (struct totals){0};
    struct totals got = seen[timer][context][lane];
    if (got.calls != want.calls || got.counted != want.counted ||
        (scripted_time && fabs(got.time - want.time) > 1e-6))
      ck_abort_msg("timer %d, context %d, lane %d: %d calls, %g s, %g counted; expected %d, %g, %g",
                   timer, context, lane, got.calls, got.time, got.counted, want.calls, want.time,
                   want.counted);
  }
}

static void rare_step(int thread, int timer) {
  int choice = random_below(&seed, 20);
  if (choice < 3 && model.timers < TIMERS) {
    ck_assert_int_eq(sct_new_timer((char[]){(char)('a' + model.timers), '\0'}), model.timers);
    model.timers++;
  } else if (choice < 8) {
    switch_context(random_below(&seed, CONTEXTS + 1), choice < 5);
  } else if (choice < 10) {
    sct_reset_timer(timer);
    if (is_live(timer)) reset(timer);
  } else if (choice < 12) {
    sct_stop_all();
    memset(model.open[thread], 0, sizeof model.open[thread]);
  } else if (choice < 14) {
    sct_set_nestedtimers(random_below(&seed, 3));
  } else if (choice == 14 && random_below(&seed, 10) == 0) {
    sct_del_timer(timer);
    if (is_live(timer)) model.deleted[timer] = true;
  } else if (choice == 15) {
    compare_profile();
    classic(random_below(&seed, 5) - 2, 1 << random_below(&seed, 4));
  }
}

static void step(int thread, int lane) {
  int choice = random_below(&seed, 20), timer = random_below(&seed, TIMERS + 2) - 1;
  if (choice < 5) {
    start(thread, lane, timer);
  } else if (choice < 12) {
    stop(thread, timer);
  } else if (choice < 15) {
    if (scripted_time) work(0.125 * (timer + 2));
    for (int each = 0; each < THREADS; each++)
      add_to_open(each, (struct totals){.time = 0.125 * (timer + 2)});
  } else if (choice == 15 && counter >= 0) {
    sct_count(counter, timer + 2);
    add_to_open(thread, (struct totals){.counted = timer + 2});
  } else if (choice == 16 && is_live(timer)) {
    ck_assert_int_eq(sct_active(timer), model.open[thread][timer].depth > 0);
    if (scripted_time)
      assert_near(sct_val(timer), model.totals[timer][current_context()][lane].time);
  } else if (choice > 17) {
    rare_step(thread, timer);
  }
}

static void region(int thread) {
  for (int i = random_below(&seed, 30); i > 0; i--) step(thread, thread);
  if (thread) memset(model.open[thread], 0, sizeof model.open[thread]);
}

/* Every third sequence runs on the real clock, since only that takes the hot path. */
START_TEST(the_library_does_what_the_model_does) {
  seed = (unsigned long)_i;
  scripted_time = _i % 3;
  if (!scripted_time) setenv("SCT_CLOCK", "auto", 1);
  use_openmp(THREADS);
  sct_set_nestedtimers(_i % 2);
  sct_new_context("first", 0);
  sct_new_context("second", 0);
  counter = _i % 4 ? -1 : sct_new_counter("amount");
  for (int i = 0; i < STEPS; i++) {
    if (random_below(&seed, 40) == 0) in_team(1 + random_below(&seed, THREADS), region);
    step(0, SERIAL);
  }
  compare_profile();
}

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_loop_test(tests, the_library_does_what_the_model_does, 0, 60);
}

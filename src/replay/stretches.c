/* Splits the stretch of work before each call among the timers, and a timer's part among its
 * functions. */
#include "replay/state.h"

#include <math.h>

/* A stretch has too few samples to tell its own shares, so those of its class count as so many
 * more. */
static const double SAMPLES_OF_CLASS = 2;

struct splitting {
  struct sct_replay *replay;
  struct sct_map classes;
  double *began; /* by path: its call that is open at this point; NAN if that ends past the log */
  int *piece;    /* by path: its piece, if that is one of this stretch */
  int first;     /* piece of this stretch */
};

static int enclosing(const struct sct_replay *replay, int path) {
  return sct_enclosing_path(replay->profile, path, replay->program);
}

static struct sct_piece *piece_of(struct splitting *splitting, int path) {
  struct sct_replay *replay = splitting->replay;
  if (splitting->piece[path] < splitting->first) {
    *SCT_PUSH(replay->pieces) = (struct sct_piece){path, .class = -1};
    splitting->piece[path] = (int)replay->pieces.count - 1;
  }
  return &replay->pieces.at[splitting->piece[path]];
}

static void add_timer(struct splitting *splitting, int path, double seconds) {
  int around = enclosing(splitting->replay, path);
  if (!(seconds > 0) || around < 0) return;
  piece_of(splitting, around)->seconds -= seconds;
  piece_of(splitting, path)->seconds += seconds;
}

static bool is_within(const struct sct_replay *replay, int path, int around) {
  while (path >= 0 && path != around) path = enclosing(replay, path);
  return path >= 0;
}

static void classify(struct splitting *splitting, struct sct_piece *piece, int number) {
  struct sct_replay *replay = splitting->replay;
  const struct sct_logged_call *call = &replay->log->calls.at[number];
  uint64_t sites = sct_map_pair(call[-1].site, call->site);
  piece->class = sct_map_get(&splitting->classes, sites, (uint64_t)piece->path);
  if (piece->class < 0) {
    *SCT_PUSH(replay->classes) = (struct sct_stretch_class){piece->path, call->site, .item = -1};
    piece->class = (int)replay->classes.count - 1;
    sct_map_put(&splitting->classes, sites, (uint64_t)piece->path, piece->class);
  }
  struct sct_stretch_class *class = &replay->classes.at[piece->class];
  class->count++;
  class->seconds += piece->seconds;
  for (int i = call[-1].samples_end; i < call->samples_end; i++)
    if (replay->log->samples.at[i].path == piece->path)
      class->periods += replay->log->samples.at[i].periods;
}

static void split(struct splitting *splitting, int number) {
  struct sct_replay *replay = splitting->replay;
  const struct sct_logged_call *call = &replay->log->calls.at[number];
  double from = call[-1].end, to = call->end - call->mpi;
  splitting->first = (int)replay->pieces.count;
  piece_of(splitting, replay->program)->seconds = to - from;
  for (int path = call->path; path >= 0; path = enclosing(replay, path)) {
    double began = splitting->began[path];
    if (isnan(began)) began = is_within(replay, call[-1].path, path) ? from : to;
    add_timer(splitting, path, to - fmax(began, from));
  }
  for (int i = call[-1].timer_calls_end; i < call->timer_calls_end; i++) {
    const struct sct_logged_timer_call *timer = &replay->log->timer_calls.at[i];
    add_timer(splitting, timer->path, timer->is_around_calls ? timer->end - from : timer->seconds);
  }
  struct sct_step *step = &replay->steps[number];
  step->first_piece = splitting->first;
  step->pieces = (int)replay->pieces.count - splitting->first;
  for (int i = 0; i < step->pieces && call->counts; i++) {
    struct sct_piece *piece = &replay->pieces.at[step->first_piece + i];
    if (piece->seconds > 0) classify(splitting, piece, number);
  }
}

static void note_beginnings(struct splitting *splitting, int number) {
  const struct sct_rank_log *log = splitting->replay->log;
  for (int i = log->calls.at[number - 1].timer_calls_end; i < log->calls.at[number].timer_calls_end;
       i++) {
    const struct sct_logged_timer_call *timer = &log->timer_calls.at[i];
    if (timer->is_around_calls) splitting->began[timer->path] = timer->end - timer->seconds;
  }
}

/* A timer's call is logged as it ends. So this goes backwards, and then knows when each began. */
void sct_split_stretches(struct sct_replay *replay) {
  size_t paths = replay->profile->paths.count;
  struct splitting splitting = {replay, .began = sct_alloc(paths, sizeof(double)),
                                .piece = sct_alloc(paths, sizeof(int))};
  for (int call = (int)replay->log->calls.count; call-- > 0;) {
    bool is_last =
        call + 1 == (int)replay->log->calls.count || replay->log->calls.at[call + 1].opens;
    for (size_t path = 0; is_last && path < paths; path++)
      splitting.began[path] = NAN, splitting.piece[path] = -1;
    if (replay->steps[call].window >= 0) split(&splitting, call);
    if (!replay->log->calls.at[call].opens) note_beginnings(&splitting, call);
  }
  free(splitting.began);
  free(splitting.piece);
  sct_map_free(&splitting.classes);
}

static void add_to_each(uint64_t candidates, double *sums, double amount) {
  for (; candidates; candidates &= candidates - 1) sums[__builtin_ctzll(candidates)] += amount;
}

/* Gives the periods of a piece's samples, and adds them to the functions among the candidates. */
static double add_samples(const struct sct_replay *replay, const struct sct_piece *piece,
                          int number, double *periods) {
  const struct sct_logged_call *call = &replay->log->calls.at[number];
  uint64_t of_timer = replay->items.at[replay->own_items[piece->path]].within;
  double all = 0;
  for (int i = call[-1].samples_end; i < call->samples_end; i++) {
    const struct sct_logged_sample *sample = &replay->log->samples.at[i];
    if (sample->path != piece->path) continue;
    all += sample->periods;
    if (sample->function >= 0)
      add_to_each(replay->items.at[replay->function_items[sample->function]].within & ~of_timer,
                  periods, sample->periods);
  }
  return all;
}

void sct_share_out_classes(struct sct_replay *replay) {
  for (int call = 0; call < (int)replay->log->calls.count; call++)
    for (int i = 0; i < replay->steps[call].pieces; i++) {
      const struct sct_piece *piece = &replay->pieces.at[replay->steps[call].first_piece + i];
      struct sct_stretch_class *class = piece->class < 0 ? NULL : &replay->classes.at[piece->class];
      if (!class || class->item >= 0 || !(class->periods > 0) ||
          !sct_is_split_by_code(replay, class->path))
        continue;
      if (!class->sampled) class->sampled = sct_alloc(SCT_MOST_CANDIDATES, sizeof *class->sampled);
      add_samples(replay, piece, call, class->sampled);
    }
}

void sct_work_before(const struct sct_replay *replay, int call, double *seconds, double *usual) {
  for (int i = 0; i < replay->steps[call].pieces; i++) {
    const struct sct_piece *piece = &replay->pieces.at[replay->steps[call].first_piece + i];
    if (piece->class < 0) continue;
    const struct sct_stretch_class *class = &replay->classes.at[piece->class];
    uint64_t candidates =
        replay->items.at[class->item >= 0 ? class->item : replay->own_items[piece->path]].within;
    add_to_each(candidates, seconds, piece->seconds);
    add_to_each(candidates, usual, class->seconds / class->count);
    if (!class->sampled) continue;
    double periods[SCT_MOST_CANDIDATES] = {0}, all = add_samples(replay, piece, call, periods);
    for (int candidate = 0; candidate < replay->nominees.count; candidate++) {
      double share = class->sampled[candidate] / class->periods;
      seconds[candidate] += piece->seconds * (periods[candidate] + SAMPLES_OF_CLASS * share) /
                            (all + SAMPLES_OF_CLASS);
      usual[candidate] += share * class->seconds / class->count;
    }
  }
}

/* Keeps a stretch of one window, on a few ranks around the busiest, for people to look at. */
#include "replay/state.h"

#include <math.h>

enum { MOST_RANKS = 16, MOST_CALLS = 1200, MOST_CALLS_OF_RANK = 150 };

static int ranks_shown(const struct sct_replay *replay) {
  return replay->profile->run.ranks < MOST_RANKS ? replay->profile->run.ranks : MOST_RANKS;
}

static bool is_shown(const struct sct_replay *replay, int rank) {
  int count = ranks_shown(replay), last_start = replay->profile->run.ranks - count,
      first = replay->nominees.busiest_rank - count / 2;
  first = first < 0 ? 0 : first < last_start ? first : last_start;
  return rank >= first && rank < first + count;
}

static size_t calls_shown(const struct sct_replay *replay) {
  return (size_t)fmin(MOST_CALLS_OF_RANK, (double)MOST_CALLS / ranks_shown(replay));
}

/* The middle of the window that is nearest to the middle of the run, far from its start-up. */
void sct_choose_timeline(struct sct_replay *replay) {
  double half = replay->common.length / 2;
  replay->timeline_begin = INFINITY;
  for (int i = 0; i < replay->common.count; i++) {
    struct sct_window span = replay->common.at[i];
    double middle = (span.from + fmin(span.to, replay->common.length)) / 2;
    if (fabs(middle - half) >= fabs(replay->timeline_begin - half)) continue;
    replay->timeline_window = i;
    replay->timeline_begin = middle;
  }
}

void sct_note_arrow(struct sct_replay *replay, const struct sct_clocks *from, bool awaited) {
  if (replay->window == replay->timeline_window && from->sent >= replay->timeline_begin &&
      replay->arrows.count < 2 * calls_shown(replay) && from->rank != replay->process->rank &&
      is_shown(replay, from->rank) && is_shown(replay, replay->process->rank))
    *SCT_PUSH(replay->arrows) = (struct sct_arrow){from->rank, replay->process->rank, from->sent,
                                                   replay->clocks.at[SCT_REAL_CLOCK], awaited};
}

static double end_of(const struct sct_replay *replay, int call) {
  return replay->log->calls.at[call].end + replay->steps[call].shift;
}

double sct_end_of_timeline(const struct sct_replay *replay) {
  const struct sct_replayed_window *window = &replay->windows[replay->timeline_window];
  size_t calls = 0;
  for (int call = window->first_call; call < window->end_call; call++) {
    const struct sct_logged_call *logged = &replay->log->calls.at[call];
    if (!replay->steps[call].is_replayed || !is_shown(replay, replay->process->rank)) break;
    if (end_of(replay, call) <= replay->timeline_begin) continue;
    calls += 1 + (size_t)(logged->timer_calls_end - logged[-1].timer_calls_end) / 2;
    if (calls >= calls_shown(replay)) return end_of(replay, call);
  }
  return INFINITY;
}

static void add_bar(struct sct_replay *replay, int path, const char *operation, double begin,
                    double end) {
  begin = fmax(begin, replay->timeline_begin);
  end = fmin(end, replay->ending.timeline_end);
  if (end >= begin)
    *SCT_PUSH(replay->profile->replayed.bars) =
        (struct sct_bar){replay->process->rank,
                         replay->profile->paths.at[path].depth + !!operation,
                         replay->profile->paths.at[path].name,
                         operation,
                         begin,
                         end};
}

/* By the shift at the last call that had ended by then. */
static double shifted(const struct sct_replay *replay, int call, double time) {
  int first = replay->windows[replay->timeline_window].first_call - 1;
  while (first < call) {
    int middle = (first + call + 1) / 2;
    if (replay->log->calls.at[middle].end <= time)
      first = middle;
    else
      call = middle - 1;
  }
  return time + replay->steps[first].shift;
}

void sct_store_timeline(struct sct_replay *replay) {
  const struct sct_rank_log *log = replay->log;
  const struct sct_replayed_window *window = &replay->windows[replay->timeline_window];
  if (!is_shown(replay, replay->process->rank)) return;
  for (int call = window->first_call; call < window->end_call && replay->steps[call].is_replayed;
       call++) {
    const struct sct_logged_call *logged = &log->calls.at[call];
    double shift = replay->steps[call - 1].shift;
    for (int i = logged[-1].timer_calls_end; i < logged->timer_calls_end; i++) {
      const struct sct_logged_timer_call *timer = &log->timer_calls.at[i];
      /* One that stands for many calls has no one place in time. */
      if (timer->calls == 1)
        add_bar(replay, timer->path, NULL, shifted(replay, call - 1, timer->end - timer->seconds),
                timer->end + shift);
    }
    if (logged->site >= 0)
      add_bar(replay, logged->path, log->sites.at[logged->site].operation,
              logged->end - logged->mpi + shift, end_of(replay, call));
  }
  SCT_EACH (arrow, replay->arrows)
    if (arrow->received <= replay->ending.timeline_end)
      *SCT_PUSH(replay->profile->replayed.arrows) = *arrow;
}

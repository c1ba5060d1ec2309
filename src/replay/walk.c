/* Walks the rank's calls, and moves its clocks.
 *
 * What would the run gain if all ranks did the same amount of some work in each step? Every chain
 * of dependence then meets that amount once per step, so the ranks wait just as they would if it
 * were none. A trial run therefore leaves the work out, and the gain is the waiting that goes with
 * it. That needs neither the ranks' mean nor their agreement on what a step is, and holds as well
 * for work that they do one after the other.
 *
 * Ranks that do not do that work would seem slow beside the others. On the `evened` clock they are
 * therefore credited with the time that it takes, and on the `removed` clock they are not. They
 * earn that credit steadily on the `credited` clock, so that none is lost when they wait for each
 * other. */
#include "replay/state.h"

#include <math.h>
#include <string.h>

/* Of the time since its last credit. A rank that waits this long is idle, and the credit is then
 * given there, where it shortens no answer that the others wait for. */
static const double IDLE = 0.1;
/* Of the longest wait that a rank has again and again. One that is seldom idle is credited there.
 */
static const double LONG_WAIT = 0.25;
/* An obstacle up to this is the size class of a standard send. */
enum { LARGEST_CLASS = 64 };

static const struct sct_logged_call *current_call(const struct sct_replay *replay) {
  return &replay->log->calls.at[replay->call];
}

/* 0 if the current call does not count. */
static double weight_now(const struct sct_replay *replay) {
  const struct sct_replayed_window *window = &replay->windows[replay->window];
  return current_call(replay)->counts && replay->call >= window->first_counted &&
                 replay->call < window->end_counted
             ? window->weight
             : 0;
}

static void earn_credit(struct sct_replay *replay, double seconds) {
  double *clocks = replay->clocks.at;
  for (int i = 0; i < replay->nominees.count; i++) {
    const struct sct_candidate_work *candidate = &replay->candidates[i];
    clocks[candidate->credited] = candidate->item < 0
                                      ? clocks[candidate->credited] - candidate->rate * seconds
                                      : clocks[candidate->evened];
  }
  replay->uncredited += seconds;
}

static void give_credit(struct sct_replay *replay) {
  for (int i = 0; i < replay->nominees.count; i++)
    replay->clocks.at[replay->candidates[i].evened] =
        replay->clocks.at[replay->candidates[i].credited];
  replay->uncredited = 0;
}

static void work(struct sct_replay *replay) {
  const struct sct_logged_call *call = current_call(replay);
  double seconds[SCT_MOST_CANDIDATES] = {0}, usual[SCT_MOST_CANDIDATES] = {0};
  double all = call->end - call->mpi - call[-1].end, weight = weight_now(replay);
  double *clocks = replay->clocks.at;
  sct_work_before(replay, replay->call, seconds, usual);
  for (int i = 0; i < replay->clock_count; i++) clocks[i] += all;
  for (int i = 0; i < replay->nominees.count; i++) {
    struct sct_candidate_work *candidate = &replay->candidates[i];
    clocks[candidate->evened] -= seconds[i];
    if (candidate->removed != candidate->evened) clocks[candidate->removed] -= seconds[i];
    if (candidate->item >= 0)
      clocks[replay->clock_count + i] += usual[i] / replay->items.at[candidate->item].seconds;
    candidate->work += weight * seconds[i];
    replay->sums.of[replay->window][i].work += weight * seconds[i];
  }
  earn_credit(replay, all + call->mpi);
  if (call->mpi >= fmin(IDLE * replay->uncredited, LONG_WAIT * replay->recurring_wait))
    give_credit(replay);
  replay->clocks.rank = replay->process->rank;
  replay->clocks.sent = clocks[SCT_REAL_CLOCK];
}

static void post(struct sct_replay *replay, struct sct_link *link) {
  if (!link->is_followed) return;
  if (link->entry->kind == SCT_LOGGED_COLLECTIVE)
    sct_enter_collective(replay, link);
  else if (link->other >= 0)
    sct_send_clocks(replay, replay->peers.at[link->peer].rank,
                    (struct sct_letter){link->entry->kind == SCT_LOGGED_SEND ? SCT_MESSAGE_LETTER
                                                                             : SCT_ANSWER_LETTER,
                                        .number = link->other},
                    &replay->clocks);
}

static bool is_standard_send(const struct sct_link *link) {
  return link->entry->kind == SCT_LOGGED_SEND && link->entry->variant != SCT_SEND_SYNCHRONOUS;
}

static bool is_buffered(const struct sct_replay *replay, const struct sct_link *link) {
  return is_standard_send(link) && link->entry->variant <= replay->buffered_class;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `link` is a declarator. */
#define EACH_AWAITED(link, replay)                                                                 \
  for (struct sct_link *link = NULL; (link = awaited_after(replay, link));)
/* NOLINTEND(bugprone-macro-parentheses) */

static struct sct_link *awaited_after(const struct sct_replay *replay,
                                      const struct sct_link *link) {
  int next = link ? link->next_awaited : replay->steps[replay->call].first_awaited;
  return next < 0 ? NULL : &replay->links.at[next];
}

/* It goes on where it left off, as one call may wait for thousands. */
static bool has_all(struct sct_replay *replay) {
  while (replay->missing && (replay->missing->is_settled || is_buffered(replay, replay->missing)))
    replay->missing = awaited_after(replay, replay->missing);
  return !replay->missing;
}

/* Books the waiting between `before` and the clocks as they stand. */
static void book_trials(struct sct_replay *replay, const struct sct_clocks *before, double weight) {
  const double *from = before->at, *to = replay->clocks.at;
  double waited = to[SCT_IDEAL_CLOCK] - from[SCT_IDEAL_CLOCK];
  for (int i = 0; i < replay->nominees.count; i++) {
    struct sct_candidate_work *candidate = &replay->candidates[i];
    if (candidate->item < 0) continue;
    double saved = weight * (waited - (to[candidate->evened] - from[candidate->evened]));
    candidate->waiting += saved;
    replay->sums.of[replay->window][i].waiting += saved;
    candidate->critical += weight * (waited - (to[candidate->removed] - from[candidate->removed]));
    candidate->chained += weight * (to[replay->clock_count + i] - from[replay->clock_count + i]);
  }
}

static void book_call(struct sct_replay *replay, const struct sct_clocks *before) {
  const struct sct_logged_call *call = current_call(replay);
  struct sct_step *step = &replay->steps[replay->call];
  double weight = weight_now(replay),
         waited = replay->clocks.at[SCT_IDEAL_CLOCK] - before->at[SCT_IDEAL_CLOCK];
  step->shift = replay->clocks.at[SCT_REAL_CLOCK] - call->end;
  step->is_replayed = true;
  replay->sums.replayed += call->end - call[-1].end;
  if (!(weight > 0)) return;
  book_trials(replay, before, weight);
  replay->counted_seconds += weight * (call->end - call[-1].end);
  struct sct_path_sums *sums = &replay->paths[call->path];
  sums->calls += weight;
  sums->mpi += weight * call->mpi;
  sums->ideal_wait += weight * waited;
  if (step->unfollowed) sums->unfollowed += weight * call->mpi;
  if (step->unfollowed && call->site >= 0) replay->unfollowed_at[call->site] += weight * call->mpi;
  if (replay->clocks.rank != before->rank && waited > 0)
    sct_traffic_from(replay, replay->clocks.rank)->waiting += weight * waited;
}

/* A call that waits for something unknown takes as long as it really took. A standard send takes no
 * longer than that, since MPI may have buffered it. */
static void end_call(struct sct_replay *replay) {
  struct sct_clocks before, *clocks = &replay->clocks;
  double real = current_call(replay)->mpi;
  memcpy(&before, clocks, sct_clocks_bytes(replay));
  for (int i = 0; i < replay->clock_count; i++)
    if (i == SCT_REAL_CLOCK || replay->steps[replay->call].unfollowed) clocks->at[i] += real;
  EACH_AWAITED (link, replay) {
    if (!link->arrived || is_buffered(replay, link)) continue;
    for (int i = 0; i < replay->clock_count && is_standard_send(link); i++)
      link->arrived->at[i] = fmin(link->arrived->at[i], before.at[i] + real);
    sct_join_clocks(replay, clocks, link->arrived);
  }
  /* The timeline is of the real run, so there the call has waited for what was really sent last. */
  const struct sct_clocks *last = &before;
  EACH_AWAITED (link, replay)
    if (link->arrived && link->arrived->sent > last->sent &&
        link->arrived->sent <= clocks->at[SCT_REAL_CLOCK])
      last = link->arrived;
  EACH_AWAITED (link, replay)
    if (link->arrived && (link->arrived == last || link->entry->kind == SCT_LOGGED_RECEIVE))
      sct_note_arrow(replay, link->arrived, link->arrived == last);
  EACH_AWAITED (link, replay) {
    free(link->arrived);
    link->arrived = NULL;
  }
  book_call(replay, &before);
}

/* In an order that has parts of the whole run early on, in case time runs out. */
static int window_in_turn(int count, int turn) {
  for (int bits = 0;; bits++) {
    int window = 0;
    for (int bit = 1; bit < SCT_MOST_WINDOWS; bit *= 2) window = 2 * window + !!(bits & bit);
    if (window < count && turn-- == 0) return window;
  }
}

/* The median of the longest waits in some parts of a window. */
static double recurring_wait(const struct sct_replay *replay,
                             const struct sct_replayed_window *window) {
  enum { PARTS = 5 };
  double longest[PARTS] = {0};
  size_t calls = (size_t)(window->end_call - window->first_call);
  for (size_t i = 0; i < calls; i++) {
    double *part = &longest[i * PARTS / calls];
    *part = fmax(*part, replay->log->calls.at[(size_t)window->first_call + i].mpi);
  }
  double median = sct_median(longest, PARTS);
  return median > 0 ? median : INFINITY;
}

/* False after the last. */
static bool enter_next_window(struct sct_replay *replay) {
  while (replay->windows_begun < replay->common.count) {
    replay->window = window_in_turn(replay->common.count, replay->windows_begun++);
    const struct sct_replayed_window *window = &replay->windows[replay->window];
    if (window->first_call == window->end_call) continue;
    replay->call = window->first_call;
    replay->clocks = (struct sct_clocks){0};
    for (int i = 0; i < replay->clock_count; i++)
      replay->clocks.at[i] = current_call(replay)[-1].end;
    replay->uncredited = 0;
    replay->recurring_wait = recurring_wait(replay, window);
    return true;
  }
  return false;
}

static void advance(struct sct_replay *replay) {
  while (!replay->is_walked) {
    if (!replay->has_posted) {
      if (replay->exchange->is_late(replay->exchange)) {
        replay->is_walked = replay->ending.is_stopped = true;
        return;
      }
      work(replay);
      for (int link = replay->steps[replay->call - 1].links_end;
           link < replay->steps[replay->call].links_end; link++)
        post(replay, &replay->links.at[link]);
      replay->missing = awaited_after(replay, NULL);
      replay->has_posted = true;
    }
    if (!has_all(replay)) return;
    end_call(replay);
    replay->has_posted = false;
    if (++replay->call == replay->windows[replay->window].end_call)
      replay->is_walked = !enter_next_window(replay);
  }
}

void sct_begin_walk(struct sct_replay *replay) {
  replay->paths = sct_alloc(replay->profile->paths.count, sizeof *replay->paths);
  replay->unfollowed_at = sct_alloc(replay->log->sites.count, sizeof *replay->unfollowed_at);
  sct_match_messages(replay);
  SCT_EACH (link, replay->links)
    if (!link->is_followed) sct_settle_link(replay, link, NULL);
  sct_trim_window_edges(replay);
  replay->is_walked = !enter_next_window(replay);
  advance(replay);
}

void sct_take_clocks(struct sct_replay *replay, const struct sct_letter *letter, size_t bytes) {
  const struct sct_clocks *clocks = bytes ? (const struct sct_clocks *)(letter + 1) : NULL;
  if (letter->kind == SCT_MESSAGE_LETTER || letter->kind == SCT_ANSWER_LETTER) {
    int link = letter->kind == SCT_ANSWER_LETTER
                   ? letter->number
                   : sct_peer_of(replay, letter->from)->receivers[letter->number];
    if (link >= 0 && !replay->is_walked) sct_settle_link(replay, &replay->links.at[link], clocks);
  } else {
    sct_take_collective(replay, letter);
  }
  advance(replay);
}

/* The replay is stuck where it expects more than MPI did. Mostly a standard send waits for its
 * receiver although MPI has buffered it, and MPI buffers the smallest first. Failing that, the rank
 * whose call really ended first gives up. */
double sct_obstacle(const struct sct_replay *replay) {
  if (replay->is_walked) return INFINITY;
  double obstacle =
      LARGEST_CLASS + 1 + replay->windows_begun * replay->common.length + current_call(replay)->end;
  EACH_AWAITED (link, replay)
    if (!link->is_settled && is_standard_send(link) && !is_buffered(replay, link))
      obstacle = fmin(obstacle, link->entry->variant);
  return obstacle;
}

void sct_remove_obstacle(struct sct_replay *replay, double obstacle) {
  if (obstacle <= LARGEST_CLASS) {
    replay->buffered_class = (int)obstacle;
  } else if (obstacle == sct_obstacle(replay)) {
    EACH_AWAITED (link, replay) sct_settle_link(replay, link, NULL);
  }
  advance(replay);
}

static bool has_whole_log(const struct sct_replay *replay) {
  return sct_is_whole_run(replay) && replay->log->calls.count > 1;
}

void sct_reach_the_end(struct sct_replay *replay) {
  replay->ending.is_stopped |= !replay->is_walked;
  replay->ending.timeline_end = sct_end_of_timeline(replay);
  if (has_whole_log(replay)) {
    earn_credit(replay, replay->common.length - replay->log->length);
    give_credit(replay);
    replay->ending.clocks = replay->clocks;
  } else {
    for (int i = 0; i < replay->clock_count; i++) replay->ending.clocks.at[i] = -INFINITY;
  }
}

void sct_join_endings(struct sct_replay *replay, const void *others) {
  const struct sct_ending *other = others;
  sct_join_clocks(replay, &replay->ending.clocks, &other->clocks);
  replay->ending.is_stopped |= other->is_stopped;
  replay->ending.timeline_end = fmin(replay->ending.timeline_end, other->timeline_end);
}

/* A rank that ends early waits for the end of the job. */
void sct_wait_for_the_end(struct sct_replay *replay) {
  replay->sums.ranks = replay->log->calls.count > 0;
  for (int i = 0; i < replay->nominees.count; i++)
    replay->sums.most_work[i] = replay->candidates[i].work;
  if (!has_whole_log(replay) || replay->ending.is_stopped) return;
  struct sct_clocks before = replay->clocks;
  replay->clocks = replay->ending.clocks;
  book_trials(replay, &before, 1);
}

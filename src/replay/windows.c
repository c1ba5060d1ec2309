/* The windows that all ranks have kept, and the calls in them. */
#include "replay/state.h"

#include <math.h>

void sct_offer_windows(struct sct_replay *replay) {
  struct sct_common_windows *common = &replay->common;
  common->length = replay->log->length;
  common->count = replay->log->windows.count ? 0 : -1;
  SCT_EACH (window, replay->log->windows)
    if (common->count < SCT_MOST_WINDOWS) common->at[common->count++] = *window;
}

void sct_intersect_windows(struct sct_replay *replay, const void *others) {
  const struct sct_common_windows own = replay->common, *other = others;
  struct sct_common_windows *both = &replay->common;
  if (own.count < 0) *both = *other;
  if (own.count < 0 || other->count < 0) return;
  both->length = fmax(own.length, other->length);
  both->count = 0;
  for (int i = 0, j = 0; i < own.count && j < other->count && both->count < SCT_MOST_WINDOWS;) {
    struct sct_window overlap = {fmax(own.at[i].from, other->at[j].from),
                                 fmin(own.at[i].to, other->at[j].to)};
    if (overlap.to > overlap.from) both->at[both->count++] = overlap;
    if (own.at[i].to < other->at[j].to)
      i++;
    else
      j++;
  }
}

/* A window stands for the time that is nearer to it than to any other. */
static double weight_of(const struct sct_common_windows *common, int number) {
  const struct sct_window *window = &common->at[number];
  double from = number ? (window[-1].to + window->from) / 2 : 0,
         to = number + 1 < common->count ? (window->to + window[1].from) / 2 : common->length,
         length = fmin(window->to, common->length) - window->from;
  return length > 0 ? (to - from) / length : 0;
}

void sct_place_calls(struct sct_replay *replay) {
  const struct sct_logged_call *calls = replay->log->calls.at;
  int count = (int)replay->log->calls.count, call = 0;
  replay->steps = sct_alloc((size_t)count, sizeof *replay->steps);
  for (int i = 0; i < count; i++) replay->steps[i].window = replay->steps[i].first_awaited = -1;
  for (int number = 0; number < replay->common.count; number++) {
    struct sct_window span = replay->common.at[number];
    struct sct_replayed_window *window = &replay->windows[number];
    while (call < count && (calls[call].opens || calls[call - 1].end < span.from)) call++;
    window->first_call = call;
    for (; call < count && !calls[call].opens && calls[call].end <= span.to; call++)
      replay->steps[call].window = number;
    window->end_call = call;
    window->weight = weight_of(&replay->common, number);
  }
}

static bool waits_for_another_rank(const struct sct_replay *replay, int call) {
  for (int link = replay->steps[call].first_awaited; link >= 0;
       link = replay->links.at[link].next_awaited)
    if (replay->links.at[link].is_followed) return true;
  return false;
}

static int next_wait(const struct sct_replay *replay, int call, int end) {
  while (call < end && !waits_for_another_rank(replay, call)) call++;
  return call;
}

/* At its edges a window lacks the other ends of some calls. And the ranks enter it in the order of
 * the real run, which the trial runs take a few steps to forget. What counts runs from the end of
 * one wait to the end of another, so that work and waiting are in proportion. */
static void trim_edges(struct sct_replay *replay, struct sct_replayed_window *window,
                       struct sct_window span) {
  enum { PARTS = 5 };
  int first = next_wait(replay, window->first_call, window->end_call), end = window->end_call;
  window->first_counted = window->first_call;
  window->end_counted = end;
  if (first == end) return;
  while (span.to < replay->common.length && !waits_for_another_rank(replay, end - 1)) end--;
  window->end_counted = end;
  if (span.from > 0)
    window->first_counted = next_wait(replay, first + (end - first) / PARTS, end) + 1;
}

void sct_trim_window_edges(struct sct_replay *replay) {
  for (int i = 0; i < replay->common.count; i++)
    trim_edges(replay, &replay->windows[i], replay->common.at[i]);
}

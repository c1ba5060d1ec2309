#include "analysis/diagnosis/job_state.h"

#include <math.h>
#include <string.h>

static int number_of(struct sct_job_state *state, const char *text) {
  return text ? sct_names_add(&state->names, text) : -1;
}

static const char *text_of(const struct sct_job_state *state, int number) {
  return number < 0 ? NULL : state->names.texts.at[number];
}

static void add_to_group(struct sct_job_state *state, const struct sct_snapshot *snapshot) {
  struct sct_position position = sct_position_of(&snapshot->profile, &snapshot->process);
  int inside = number_of(state, position.inside), within = number_of(state, position.within);
  free(position.inside);
  free(position.within);
  bool in_mpi = snapshot->in_mpi > 0;
  double seconds = inside < 0 ? snapshot->in_mpi : position.for_seconds;
  uint64_t key = sct_map_pair(inside, within), kind = sct_map_pair(snapshot->occasion, in_mpi);
  int index = sct_map_get(&state->group_index, key, kind);
  if (index < 0) {
    index = (int)state->groups.count;
    *SCT_PUSH(state->groups) = (struct sct_position_group){.occasion = snapshot->occasion,
                                                           .in_mpi = in_mpi,
                                                           .inside = text_of(state, inside),
                                                           .within = text_of(state, within),
                                                           .shortest = INFINITY};
    sct_map_put(&state->group_index, key, kind, index);
  }
  struct sct_position_group *group = &state->groups.at[index];
  group->shortest = fmin(group->shortest, seconds);
  group->longest = fmax(group->longest, seconds);
  sct_set_add(&group->ranks, snapshot->process.rank, snapshot->process.rank);
}

static void add_to_hot_spots(struct sct_job_state *state, const struct sct_snapshot *snapshot) {
  if (snapshot->window <= 0) return;
  SCT_EACH (gain, snapshot->gains) {
    /* Timers are read an instant apart, which leaves traces of time in those that did nothing. */
    double share = fmin(1, gain->self / snapshot->window);
    if (share < 1e-3 && !gain->calls) continue;
    int name = number_of(state, gain->name);
    int index = sct_map_get(&state->hot_spot_index, (uint64_t)name, 0);
    if (index < 0) {
      index = (int)state->hot_spots.count;
      SCT_PUSH(state->hot_spots)->name = text_of(state, name);
      sct_map_put(&state->hot_spot_index, (uint64_t)name, 0, index);
    }
    struct sct_spread own = sct_spread_of(share, snapshot->process.rank);
    sct_spread_add(&state->hot_spots.at[index].share, &own);
    state->hot_spots.at[index].calls_per_second += (double)gain->calls / snapshot->window;
  }
}

static void add_throughput(struct sct_job_state *state, struct sct_throughput own) {
  own.unit = text_of(state, number_of(state, own.unit));
  SCT_EACH (known, state->throughputs) {
    if (known->unit != own.unit) continue;
    if (sct_throughput_prevails(&own, known)) *known = own;
    return;
  }
  *SCT_PUSH(state->throughputs) = own;
}

void sct_job_state_add(struct sct_job_state *state, const struct sct_snapshot *snapshot) {
  const struct sct_run *run = &snapshot->profile.run;
  if (!state->heard.count) {
    state->size = run->ranks;
    state->program = text_of(state, number_of(state, run->program));
    state->began = state->oldest = INFINITY;
  }
  SCT_EACH (path, snapshot->profile.paths) state->nested |= path->parent >= 0;
  state->began = fmin(state->began, snapshot->began);
  state->oldest = fmin(state->oldest, snapshot->taken);
  state->newest = fmax(state->newest, snapshot->taken);
  state->interval = fmax(state->interval, snapshot->interval);
  state->window_sum += snapshot->window;
  *SCT_PUSH(state->heard) =
      (struct sct_heard){snapshot->process.rank, snapshot->taken, snapshot->interval,
                         snapshot->occasion == SCT_ON_END};
  add_to_group(state, snapshot);
  add_to_hot_spots(state, snapshot);
  SCT_EACH (throughput, snapshot->profile.throughputs) add_throughput(state, *throughput);
}

static int largest_first(const void *left, const void *right) {
  const struct sct_position_group *a = left, *b = right;
  int order = SCT_ORDER(sct_set_size(&b->ranks), sct_set_size(&a->ranks));
  return order ? order : SCT_ORDER(a->ranks.at->first, b->ranks.at->first);
}

static int hottest_first(const void *left, const void *right) {
  const struct sct_hot_spot *a = left, *b = right;
  int order = SCT_ORDER(b->share.sum, a->share.sum);
  return order ? order : strcmp(a->name, b->name);
}

void sct_job_state_sort(struct sct_job_state *state) {
  SCT_SORT(state->groups, largest_first);
  SCT_SORT(state->hot_spots, hottest_first);
}

void sct_job_state_free(struct sct_job_state *state) {
  SCT_EACH (group, state->groups) free(group->ranks.at);
  free(state->groups.at);
  free(state->hot_spots.at);
  free(state->heard.at);
  free(state->throughputs.at);
  sct_names_free(&state->names);
  sct_map_free(&state->group_index);
  sct_map_free(&state->hot_spot_index);
  *state = (struct sct_job_state){0};
}

bool sct_is_overdue(double taken, double interval, double now) {
  return now - taken > 2 * interval + 0.5;
}

sct_number_set sct_missing_ranks(const struct sct_job_state *state) {
  sct_number_set missing = {0};
  size_t next = 0;
  for (int rank = 0; rank < state->size; rank++) {
    if (next < state->heard.count && state->heard.at[next].rank == rank)
      next++;
    else
      sct_set_add(&missing, rank, rank);
  }
  return missing;
}

sct_number_set sct_stale_ranks(const struct sct_job_state *state, double *oldest) {
  sct_number_set stale = {0};
  *oldest = state->newest;
  SCT_EACH (heard, state->heard) {
    if (heard->ended || !sct_is_overdue(heard->taken, heard->interval, state->newest)) continue;
    sct_set_add(&stale, heard->rank, heard->rank);
    *oldest = fmin(*oldest, heard->taken);
  }
  return stale;
}

#include "profile/measures.h"

#include <math.h>
#include <string.h>

struct sct_spread sct_spread_of(double value, int rank) {
  return (struct sct_spread){1, rank, rank, value, value, value, value * value};
}

void sct_spread_add(struct sct_spread *into, const struct sct_spread *from) {
  if (!from->count) return;
  if (!into->count) {
    *into = *from;
    return;
  }
  if (from->min < into->min || (from->min == into->min && from->min_rank < into->min_rank)) {
    into->min = from->min;
    into->min_rank = from->min_rank;
  }
  if (from->max > into->max || (from->max == into->max && from->max_rank < into->max_rank)) {
    into->max = from->max;
    into->max_rank = from->max_rank;
  }
  into->count = sct_add_counts(into->count, from->count);
  into->sum += from->sum;
  into->squares += from->squares;
}

double sct_spread_mean(const struct sct_spread *spread) {
  return spread->count ? spread->sum / spread->count : NAN;
}

/* Unlike fmax: a maximum is unknown if any rank's value is. */
static double strict_max(double a, double b) { return isnan(a) || isnan(b) ? NAN : fmax(a, b); }

void sct_pop_inputs_add(struct sct_pop_inputs *into, const struct sct_pop_inputs *from) {
  if (!from->cpus) return;
  if (!into->cpus) {
    *into = *from;
    return;
  }
  into->cpus = sct_add_counts(into->cpus, from->cpus);
  into->elapsed = strict_max(into->elapsed, from->elapsed);
  into->useful_sum += from->useful_sum;
  into->useful_max = strict_max(into->useful_max, from->useful_max);
  into->ideal = strict_max(into->ideal, from->ideal);
  into->instructions += from->instructions;
  into->cycles += from->cycles;
  into->outside_sum += from->outside_sum;
  if (from->outside_max > into->outside_max ||
      (from->outside_max == into->outside_max && from->busiest_rank < into->busiest_rank))
    into->busiest_rank = from->busiest_rank;
  into->outside_max = strict_max(into->outside_max, from->outside_max);
  into->idle += from->idle;
  into->overhead += from->overhead;
  into->gpu_wait += from->gpu_wait;
}

void sct_devices_add(sct_devices *into, const struct sct_device *device) {
  size_t at = 0;
  while (at < into->count && into->at[at].id != device->id) at++;
  if (at == into->count) SCT_PUSH(*into)->id = device->id;
  struct sct_device *sum = &into->at[at];
  struct sct_union_share share = sct_occupancy_join(&sum->occupancy, &device->occupancy);
  sum->ranks = sct_add_counts(sum->ranks, device->ranks);
  sum->kernel_time = share.kernels * (sum->kernel_time + device->kernel_time);
  sum->active_time = share.active * (sum->active_time + device->active_time);
}

double sct_class_limit(int size_class) { return size_class > 0 ? ldexp(1, size_class - 1) : 0; }

const char *sct_runtime_by_prefix(const char *operation) {
  return strncmp(operation, "MPI", 3) == 0 ? "mpi" : "shmem";
}

void sct_bin_add(struct sct_bin *into, const struct sct_bin *from) {
  into->calls += from->calls;
  into->bytes += from->bytes;
  into->time += from->time;
}

static int order_bins(const struct sct_bin *a, const struct sct_bin *b) {
  int order = SCT_ORDER(a->size_class, b->size_class);
  return order ? order : SCT_ORDER(a->peers_class, b->peers_class);
}

void sct_operation_add_bin(struct sct_operation *into, const struct sct_bin *bin) {
  size_t at = 0, count = into->bins.count;
  while (at < count && order_bins(&into->bins.at[at], bin) < 0) at++;
  if (at == count || order_bins(&into->bins.at[at], bin) > 0) {
    SCT_PUSH(into->bins);
    memmove(&into->bins.at[at + 1], &into->bins.at[at], (count - at) * sizeof *bin);
    into->bins.at[at] = *bin;
  } else {
    sct_bin_add(&into->bins.at[at], bin);
  }
  into->calls += bin->calls;
  into->bytes += bin->bytes;
}

static int longest_first(const void *left, const void *right) {
  const struct sct_rank_time *a = left, *b = right;
  return a->time != b->time ? SCT_ORDER(b->time, a->time) : SCT_ORDER(a->rank, b->rank);
}

static int shortest_first(const void *left, const void *right) {
  const struct sct_rank_time *a = left, *b = right;
  return a->time != b->time ? SCT_ORDER(a->time, b->time) : SCT_ORDER(a->rank, b->rank);
}

/* Keeps the first `room` of two lists of different ranks. */
static void merge_top(struct sct_top_ranks *into, const struct sct_top_ranks *from,
                      int (*order)(const void *, const void *), int room) {
  struct sct_top_ranks kept = {0};
  for (int i = 0, j = 0; kept.count < room && i + j < into->count + from->count;) {
    bool ours = j == from->count || (i < into->count && order(&into->at[i], &from->at[j]) < 0);
    kept.at[kept.count++] = ours ? into->at[i++] : from->at[j++];
  }
  *into = kept;
}

struct sct_ranking sct_ranking_of(double value, int rank) {
  return (struct sct_ranking){sct_spread_of(value, rank), {1, {{rank, value}}}};
}

void sct_ranking_add(struct sct_ranking *into, const struct sct_ranking *from) {
  merge_top(&into->most, &from->most, longest_first, SCT_LEADING_RANKS);
  sct_spread_add(&into->all, &from->all);
}

void sct_ranking_add_part(struct sct_ranking *into, const struct sct_ranking *from) {
  struct sct_rank_time sums[2 * SCT_LEADING_RANKS];
  int count = into->most.count;
  memcpy(sums, into->most.at, sizeof into->most.at);
  for (const struct sct_rank_time *part = from->most.at; part < from->most.at + from->most.count;
       part++) {
    int at = 0;
    while (at < count && sums[at].rank != part->rank) at++;
    if (at == count) sums[count++] = (struct sct_rank_time){part->rank, 0};
    sums[at].time += part->time;
  }
  struct sct_ranking sum = {0};
  for (int i = 0; i < count; i++) {
    struct sct_ranking one = sct_ranking_of(sums[i].time, sums[i].rank);
    sct_ranking_add(&sum, &one);
  }
  if (into->most.count < into->all.count || from->most.count < from->all.count) {
    struct sct_spread *all = &sum.all;
    all->count = (int)fmax(count, fmax(into->all.count, from->all.count));
    all->sum = into->all.sum + from->all.sum;
    all->max = fmax(all->max, all->sum / all->count);
    all->min = fmin(into->all.min + from->all.min, all->sum / all->count);
    all->min_rank = from->all.max > into->all.max ? from->all.min_rank : into->all.min_rank;
    all->squares = NAN;
  }
  *into = sum;
}

void sct_ranking_scale(struct sct_ranking *ranking, double factor) {
  struct sct_spread *all = &ranking->all;
  all->min *= factor, all->max *= factor, all->sum *= factor, all->squares *= factor * factor;
  for (int i = 0; i < ranking->most.count; i++) ranking->most.at[i].time *= factor;
}

void sct_operation_add_rank(struct sct_operation *into, int rank, double time) {
  struct sct_ranking own = sct_ranking_of(time, rank);
  sct_operation_add(into,
                    &(struct sct_operation){.time = own.all, .most = own.most, .least = own.most});
}

void sct_operation_add(struct sct_operation *into, const struct sct_operation *from) {
  SCT_EACH (bin, from->bins) sct_operation_add_bin(into, bin);
  sct_spread_add(&into->time, &from->time);
  merge_top(&into->most, &from->most, longest_first, SCT_RANKS_OF_OPERATION);
  merge_top(&into->least, &from->least, shortest_first, SCT_RANKS_OF_OPERATION);
}

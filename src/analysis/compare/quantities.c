#include "analysis/compare/quantities.h"

#include "analysis/efficiency/efficiency.h"

#include <math.h>
#include <string.h>

struct gathering {
  sct_quantities all;
  struct sct_names keys;
  struct sct_map index;
  size_t runs, run; /* how many there are, and the one that is being read */
};

/* The current run's values of `like`, which is added if it is new. */
static double *values_of(struct gathering *gathering, struct sct_quantity like) {
  uint64_t place = sct_map_pair((int)like.kind, like.timer);
  uint64_t name = sct_map_pair(like.counter, sct_names_add(&gathering->keys, like.key));
  int at = sct_map_get(&gathering->index, place, name);
  if (at < 0) {
    at = (int)gathering->all.count;
    like.runs = sct_alloc(gathering->runs, sizeof *like.runs);
    for (size_t run = 0; run < gathering->runs; run++)
      for (int aspect = 0; aspect < SCT_ASPECTS; aspect++) like.runs[run][aspect] = NAN;
    *SCT_PUSH(gathering->all) = like;
    sct_map_put(&gathering->index, place, name, at);
  }
  return gathering->all.at[at].runs[gathering->run];
}

static void add(double *sum, double amount) { *sum = isnan(*sum) ? amount : *sum + amount; }

static void add_factor(struct gathering *gathering, int timer, struct sct_factor_node node,
                       double value) {
  const struct sct_factor_name *name = &sct_factor_names[node.factor];
  struct sct_quantity like = {.kind = SCT_OF_FACTOR,
                              .timer = timer,
                              .key = name->column,
                              .label = name->label,
                              .unit = "%",
                              .depth = node.depth};
  if (!isnan(value)) values_of(gathering, like)[SCT_AMOUNT] = value;
}

static struct sct_quantity of_metric(enum sct_quantity_kind kind, int timer,
                                     const struct sct_metric *metric) {
  return (struct sct_quantity){.kind = kind,
                               .timer = timer,
                               .key = metric->name,
                               .label = metric->label,
                               .unit = metric->unit,
                               .counter = sct_is_counter(metric),
                               .largest = metric->merge != SCT_SUM};
}

static void add_path(struct gathering *gathering, const struct sct_profile *profile,
                     const struct sct_path *path, int timer) {
  SCT_EACH (operation, path->operations) {
    double *values = values_of(gathering, (struct sct_quantity){.kind = SCT_OF_OPERATION,
                                                                .timer = timer,
                                                                .key = operation->name,
                                                                .label = operation->name,
                                                                .unit = "s"});
    add(&values[SCT_AMOUNT], operation->time.sum / profile->run.ranks);
    add(&values[SCT_CALL_COUNT], (double)operation->calls);
    add(&values[SCT_BYTE_COUNT], operation->bytes);
  }
  SCT_EACH (value, path->values) {
    const struct sct_metric *metric = sct_metric_of(profile, value->metric);
    if (metric->internal) continue;
    double *amount =
        &values_of(gathering, of_metric(SCT_OF_TIMER_METRIC, timer, metric))[SCT_AMOUNT];
    if (metric->merge == SCT_SUM)
      add(amount, value->amount);
    else
      *amount = fmax(*amount, value->amount);
  }
}

static void add_run(struct gathering *gathering, const struct sct_match *match,
                    const struct sct_profile *profile) {
  SCT_EACH (metric, profile->per_rank) {
    if (!metric->ranks.count) continue;
    double *values = values_of(
        gathering, of_metric(SCT_OF_RANK_METRIC, -1, sct_metric_of(profile, metric->metric)));
    values[SCT_AMOUNT] = sct_spread_mean(&metric->ranks);
    values[SCT_LARGEST_RANK] = metric->ranks.max;
  }
  for (int path = 0; path < (int)profile->paths.count; path++) {
    int timer = match->keys[gathering->run][path];
    add_path(gathering, profile, &profile->paths.at[path], timer);
    if (match->readings[gathering->run][timer].path != path) continue;
    struct sct_efficiency efficiency = sct_efficiency_of(profile, path);
    for (int factor = 0; factor < SCT_FACTORS; factor++)
      add_factor(gathering, timer, (struct sct_factor_node){factor, 0}, efficiency.of[factor]);
  }
}

/* Runs of a hybrid program may have trees of different sizes; the largest is taken. */
static void add_factors_of_runs(struct gathering *gathering, const struct sct_named_run *runs) {
  const struct sct_factor_node *nodes = NULL, *candidate;
  size_t count = 0;
  for (size_t run = 0; run < gathering->runs; run++) {
    size_t size = sct_factor_tree(runs[run].profile, &candidate);
    if (size > count) count = size, nodes = candidate;
  }
  for (size_t i = 0; i < count; i++)
    for (gathering->run = 0; gathering->run < gathering->runs; gathering->run++) {
      const struct sct_profile *profile = runs[gathering->run].profile;
      int whole = sct_main_path(profile);
      if (whole >= 0)
        add_factor(gathering, -1, nodes[i], sct_efficiency_of(profile, whole).of[nodes[i].factor]);
    }
}

/* A run that recorded operations spent nothing in those that it lacks. */
static void zero_uncalled(sct_quantities *all, size_t run) {
  bool recorded = false;
  SCT_EACH (quantity, *all)
    recorded |= quantity->kind == SCT_OF_OPERATION && !isnan(quantity->runs[run][SCT_AMOUNT]);
  SCT_EACH (quantity, *all) {
    double *values = quantity->runs[run];
    if (recorded && quantity->kind == SCT_OF_OPERATION && isnan(values[SCT_AMOUNT]))
      values[SCT_AMOUNT] = values[SCT_CALL_COUNT] = values[SCT_BYTE_COUNT] = 0;
  }
}

sct_quantities sct_quantities_of(const struct sct_match *match, const struct sct_named_run *runs) {
  struct gathering gathering = {.runs = match->runs};
  add_factors_of_runs(&gathering, runs);
  for (gathering.run = 0; gathering.run < match->runs; gathering.run++)
    add_run(&gathering, match, runs[gathering.run].profile);
  for (size_t run = 0; run < match->runs; run++) zero_uncalled(&gathering.all, run);
  sct_names_free(&gathering.keys);
  sct_map_free(&gathering.index);
  return gathering.all;
}

void sct_quantities_free(sct_quantities *quantities) {
  SCT_EACH (quantity, *quantities) free(quantity->runs);
  free(quantities->at);
}

struct sct_label sct_amount_text(const char *unit, double amount) {
  if (isnan(amount)) return (struct sct_label){"-"};
  if (strcmp(unit, "%") == 0) return sct_percent(amount);
  return sct_metric_text(&(struct sct_metric){.unit = unit}, amount);
}

/* The pass of the diagnosis that judges each operation, by a baseline or by the other ranks. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/diagnosis/judgement.h"
#include "analysis/efficiency/figures.h"

#include <math.h>
#include <string.h>

/* doc/diagnosis.md gives the reasons for these. Shares are of the time of all ranks. */
static const double LEAST_SHARE = 0.01, LEAST_TOTAL_SHARE = 0.05, LEAST_SECONDS_PER_RANK = 0.02;
static const double SLOW_FACTOR = 2, TIME_SLICE = 4e-3;
static const double MANY_PER_RANK = 1000, LONGEST_SMALL_MESSAGE = 100e-6, USUAL_LATENCY = 2e-6;

struct limits {
  double rank_time, least_excess;
  bool crowded;
};

static struct limits limits_of(const struct sct_profile *profile,
                               const struct sct_baseline *baseline) {
  double length = sct_run_length(profile);
  return (struct limits){.rank_time = length * profile->run.ranks,
                         .least_excess = fmax(LEAST_SHARE * length, LEAST_SECONDS_PER_RANK) *
                                         profile->run.ranks,
                         .crowded = baseline && sct_is_crowded(profile, baseline)};
}

static bool synchronises(const struct sct_candidate *candidate) {
  static const char *const roles[] = {"point2point", "wait",    "barrier",         "one2all",
                                      "all2one",     "all2all", "other collective"};
  for (size_t i = 0; candidate->operation->role && i < SCT_LENGTH(roles); i++)
    if (strcmp(candidate->operation->role, roles[i]) == 0) return true;
  return candidate->family && candidate->family->completion == SCT_COMPLETES;
}

/* A late sender need not call the function in which others wait for it. It then shows as the rank
 * with the least communication of any kind. NAN if all ranks called the function. */
static double least_communication(const struct sct_profile *profile,
                                  const struct sct_candidate *candidate, int program) {
  int callers = candidate->operation->time.count, path = candidate->path;
  if (profile->paths.at[path].time.count <= callers) path = program;
  if (path < 0 || profile->paths.at[path].time.count <= callers) return NAN;
  const struct sct_pop_inputs *inputs = &profile->paths.at[path].pop_inputs;
  double least = inputs->cpus ? inputs->elapsed - inputs->outside_max : NAN;
  return least < 0 ? 0 : least;
}

/* The median where the profile names enough ranks, and else the mean without the extremes. */
static double typical_time(const struct sct_operation *operation) {
  int count = operation->time.count, named = operation->most.count;
  if (count <= 2 * named) return operation->least.at[(count - 1) / 2].time;
  double rest = operation->time.sum;
  for (int i = 0; i < named; i++) rest -= operation->most.at[i].time + operation->least.at[i].time;
  return rest / (count - 2 * named);
}

static void compare_ranks(const struct sct_profile *profile, struct sct_candidate *candidate,
                          int program) {
  const struct sct_operation *operation = candidate->operation;
  candidate->synchronises = synchronises(candidate);
  if (candidate->synchronises) {
    /* With one late rank the median rank waits too. */
    candidate->reference =
        fmin(operation->time.min, least_communication(profile, candidate, program));
    candidate->imbalance = operation->time.sum - operation->time.count * candidate->reference;
    return;
  }
  candidate->reference = typical_time(operation);
  for (int i = 0; i < operation->most.count; i++)
    candidate->imbalance += fmax(0, operation->most.at[i].time - candidate->reference);
}

static bool is_latency_bound(const struct sct_candidate *candidate) {
  const struct sct_demand *demand = &candidate->demand;
  double time = candidate->operation->time.sum;
  if (demand->small < MANY_PER_RANK * candidate->operation->time.count) return false;
  if (demand->in_large > time / 2) return false;
  if (candidate->covered ? demand->joined > demand->time / 2 : demand->small < demand->messages / 2)
    return false;
  double latency = candidate->covered ? demand->time : demand->small * USUAL_LATENCY;
  if (time <= SLOW_FACTOR * latency) return true;
  return candidate->imbalance < time / 2 && time <= demand->small * LONGEST_SMALL_MESSAGE;
}

/* Sets the cause and the excess, and tells whether that is more than noise. */
static bool judge(struct sct_candidate *candidate, const struct limits *limits) {
  double time = candidate->operation->time.sum, expected = candidate->demand.time;
  bool small = is_latency_bound(candidate);
  candidate->cause = small ? SCT_CAUSE_SMALL_MESSAGES : SCT_CAUSE_WAITING;
  candidate->excess = !candidate->covered ? candidate->imbalance
                      : small             ? time - candidate->demand.joined
                                          : time - expected;
  if (!(candidate->excess >= limits->least_excess)) return false;
  if (small || candidate->imbalance >= limits->least_excess) return true;
  /* All ranks are about as slow. A baseline is a best case, so that alone needs a wide margin. */
  double turns = limits->crowded ? TIME_SLICE * (double)candidate->operation->calls : 0;
  return time >= SLOW_FACTOR * expected + turns;
}

static int largest_first(const void *a, const void *b) {
  const struct sct_candidate *one = a, *other = b;
  int order = SCT_ORDER(other->excess, one->excess);
  if (!order) order = SCT_ORDER(one->path, other->path);
  return order ? order : strcmp(one->operation->name, other->operation->name);
}

/* Whether messages take so little each that only their number can be to blame. */
static bool takes_bare_latency(const struct sct_candidate *candidate) {
  return candidate->operation->time.sum <= SLOW_FACTOR * USUAL_LATENCY * candidate->demand.small;
}

/* Leaves the candidates that make a finding, in order. */
static void keep_findings(struct sct_evidence *evidence, sct_candidates *candidates,
                          const struct limits *limits) {
  const struct sct_profile *profile = evidence->profile;
  size_t kept = 0;
  double total = 0;
  SCT_EACH (candidate, *candidates) {
    compare_ranks(profile, candidate, evidence->program);
    bool matters = judge(candidate, limits);
    if (candidate->cause == SCT_CAUSE_SMALL_MESSAGES && (matters || takes_bare_latency(candidate)))
      evidence->in_small_messages[candidate->path] += candidate->operation->time.sum;
    if (!matters) continue;
    total += candidate->excess;
    candidates->at[kept++] = *candidate;
  }
  candidates->count = total >= LEAST_TOTAL_SHARE * limits->rank_time ? kept : 0;
  SCT_SORT(*candidates, largest_first);
  if (candidates->count > SCT_MOST_FINDINGS) candidates->count = SCT_MOST_FINDINGS;
}

struct sct_findings sct_diagnose_operations(struct sct_evidence *evidence,
                                            const struct sct_baseline *baseline) {
  const struct sct_profile *profile = evidence->profile;
  struct sct_findings findings = {.method = SCT_BY_RANKS};
  if (baseline) sct_compare_machines(profile, baseline, &findings);
  sct_candidates candidates = sct_gather_candidates(profile, baseline, &findings);
  findings.judged = candidates.count > 0;
  SCT_EACH (candidate, candidates)
    if (candidate->covered) findings.method = SCT_BY_BASELINE;
  findings.method_text =
      findings.method == SCT_BY_BASELINE
          ? "Each operation is compared with its cost in the baseline."
          : "With no baseline to go by, each rank is compared with the other ranks.";

  struct limits limits = limits_of(profile, baseline);
  keep_findings(evidence, &candidates, &limits);
  SCT_EACH (candidate, candidates) {
    struct sct_finding finding =
        sct_explain(profile, candidate, candidate->excess / limits.rank_time);
    *SCT_PUSH(findings.list) = finding;
  }
  free(candidates.at);
  return findings;
}

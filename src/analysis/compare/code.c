#include "analysis/compare/code.h"

#include <math.h>
#include <string.h>

const struct sct_detail_words sct_detail_words[SCT_DETAIL_KINDS] = {
    [SCT_FUNCTION] = {"function", "functions", "Sampled function", "sampled functions"},
    [SCT_CALL_SITE] = {"site", "sites", "Call site", "call sites"},
    [SCT_OPENMP_REGION] = {"region", "regions", "OpenMP region", "OpenMP regions"},
    [SCT_KERNEL] = {"kernel", "kernels", "GPU kernel", "GPU kernels"}};

/* A detail of one run. */
struct piece {
  int timer;
  size_t run;
  char *name;
  const struct sct_detail *detail;
};
typedef SCT_ARRAY(struct piece) pieces;

/* What a run says about the details of one kind that it does not list. */
struct unlisted {
  bool recorded;
  double *most; /* by timer: how much of the rest, summed over ranks, any one of them can be */
};

static int order_names(const struct piece *a, const struct piece *b) {
  const char *first = a->detail->operation, *second = b->detail->operation;
  int order = SCT_ORDER(a->timer, b->timer);
  if (!order) order = strcmp(first ? first : "", second ? second : "");
  return order ? order : strcmp(a->name, b->name);
}

static int order_pieces(const void *left, const void *right) {
  const struct piece *a = left, *b = right;
  int order = order_names(a, b);
  if (!order) order = SCT_ORDER(a->run, b->run);
  return order ? order : SCT_ORDER(a->detail, b->detail);
}

/* How much time, summed over ranks, one of those in a path's rest can have. */
static double most_in_rest(const struct sct_path *path, int kind, int ranks) {
  double rest = 0, samples = 0, least = INFINITY;
  int listed = 0;
  SCT_EACH (detail, path->details) {
    if (detail->kind != kind) continue;
    if (detail->rest) {
      rest += detail->time.all.sum;
      samples += (double)detail->calls;
    } else {
      least = fmin(least, detail->time.all.max * ranks);
      listed++;
    }
  }
  /* A list that is far from full has lost only the functions with too few samples. */
  if (kind == SCT_FUNCTION && listed < SCT_MOST_DETAILS / 2)
    least = SCT_LEAST_SAMPLES * rest / samples;
  return fmin(rest, least);
}

static struct unlisted read_run(pieces *all, const struct sct_match *match,
                                const struct sct_profile *profile, size_t run, int kind) {
  struct unlisted unlisted = {kind == SCT_FUNCTION && profile->run.sampling_interval > 0,
                              sct_alloc(match->timers.paths.count, sizeof(double))};
  SCT_EACH (path, profile->paths) {
    int timer = match->keys[run][path - profile->paths.at];
    SCT_EACH (detail, path->details) {
      if (detail->kind != kind) continue;
      unlisted.recorded = true;
      if (!detail->rest)
        *SCT_PUSH(*all) = (struct piece){timer, run, sct_detail_label(detail, false), detail};
    }
    unlisted.most[timer] += most_in_rest(path, kind, profile->run.ranks);
  }
  return unlisted;
}

/* Takes the `count` pieces that one run has of a name. */
static struct sct_code_in_run sum_up(const struct piece *same, size_t count, int ranks) {
  struct sct_detail sum = *same->detail;
  for (size_t i = 1; i < count; i++) sct_detail_add(&sum, same[i].detail, true);
  double mean = sum.time.all.sum / ranks, calls = (double)sum.calls;
  /* A count of n samples is off by about the square root of n. */
  return (struct sct_code_in_run){mean, sum.time.all.max, calls,
                                  sum.kind == SCT_FUNCTION && calls ? mean / sqrt(calls) : 0};
}

/* Takes the `count` sorted pieces that all runs have of a name. */
static void add_name(sct_matched_codes *all, const struct piece *same, size_t count,
                     const struct sct_named_run *runs, const struct unlisted *unlisted,
                     size_t run_count) {
  struct sct_matched_code code = {.timer = same->timer,
                                  .kind = same->detail->kind,
                                  .operation = same->detail->operation,
                                  .runs = sct_alloc(run_count, sizeof *code.runs)};
  bool shown = code.kind != SCT_FUNCTION;
  for (size_t run = 0, first = 0, end = 0; run < run_count; run++, first = end) {
    int ranks = runs[run].profile->run.ranks;
    while (end < count && same[end].run == run) end++;
    if (end > first)
      code.runs[run] = sum_up(&same[first], end - first, ranks);
    else if (unlisted[run].recorded)
      code.runs[run].error = unlisted[run].most[code.timer] / ranks / 2;
    else
      code.runs[run] = (struct sct_code_in_run){NAN, NAN, NAN, NAN};
    shown |= code.runs[run].calls >= SCT_LEAST_SAMPLES;
  }
  if (!shown) {
    free(code.runs);
    return;
  }
  code.name = sct_copy(same->name);
  code.label =
      code.operation ? sct_format("%s from %s", code.operation, code.name) : sct_copy(code.name);
  *SCT_PUSH(*all) = code;
}

sct_matched_codes sct_match_code(const struct sct_match *match, const struct sct_named_run *runs) {
  sct_matched_codes all = {0};
  struct unlisted *unlisted = sct_alloc(match->runs, sizeof *unlisted);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) {
    pieces found = {0};
    for (size_t run = 0; run < match->runs; run++)
      unlisted[run] = read_run(&found, match, runs[run].profile, run, kind);
    SCT_SORT(found, order_pieces);
    for (size_t first = 0, end = 0; first < found.count; first = end) {
      while (end < found.count && order_names(&found.at[first], &found.at[end]) == 0) end++;
      add_name(&all, &found.at[first], end - first, runs, unlisted, match->runs);
    }
    SCT_EACH (piece, found) free(piece->name);
    free(found.at);
    for (size_t run = 0; run < match->runs; run++) free(unlisted[run].most);
  }
  free(unlisted);
  return all;
}

void sct_matched_codes_free(sct_matched_codes *all) {
  SCT_EACH (code, *all) {
    free(code->name);
    free(code->label);
    free(code->runs);
  }
  free(all->at);
}

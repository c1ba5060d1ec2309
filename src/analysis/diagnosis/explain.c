/* A finding in words, with the ranks that wait and those that they wait for. */
#include "analysis/diagnosis/judgement.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static void add_rank(struct sct_named_ranks *ranks, int rank) {
  if (sct_set_size(&ranks->set) < SCT_LEADING_RANKS)
    sct_set_add(&ranks->set, rank, rank);
  else if (!sct_set_has(&ranks->set, rank))
    ranks->more = true;
}

/* The ranks whose time in `operation` is from `least` to `most`. */
static struct sct_named_ranks ranks_within(const struct sct_operation *operation, double least,
                                           double most) {
  struct sct_named_ranks ranks = {0};
  int named = operation->most.count;
  for (int i = 0; i < 2 * named; i++) {
    const struct sct_rank_time *one =
        i < named ? &operation->most.at[i] : &operation->least.at[i - named];
    if (one->time >= least && one->time <= most) add_rank(&ranks, one->rank);
  }
  /* The ranks that are not named lie between the last of either list. */
  ranks.more = named > 0 && operation->time.count > 2 * named &&
               operation->most.at[named - 1].time >= least &&
               operation->least.at[named - 1].time <= most;
  return ranks;
}

static void add_senders(struct sct_named_ranks *senders, const struct sct_path *path,
                        const sct_number_set *callers, double most) {
  SCT_EACH (operation, path->operations) {
    const struct sct_family *family = sct_family_of(operation->name);
    if (!family || !family->measured || family->growth != SCT_PAIR) continue;
    sct_number_set quick = ranks_within(operation, 0, most).set;
    SCT_EACH (run, quick)
      for (int rank = run->first; rank <= run->last; rank++)
        if (!sct_set_has(callers, rank)) add_rank(senders, rank);
    free(quick.at);
  }
}

/* The ranks that pass messages without waiting, and never call the candidate: those of its own
 * timer or, failing that, of any. */
static struct sct_named_ranks absent_senders(const struct sct_profile *profile,
                                             const struct sct_candidate *candidate, double most) {
  struct sct_named_ranks senders = {0}, callers = ranks_within(candidate->operation, 0, INFINITY);
  if (!callers.more) add_senders(&senders, &profile->paths.at[candidate->path], &callers.set, most);
  if (!callers.more && !senders.set.count)
    SCT_EACH (path, profile->paths) add_senders(&senders, path, &callers.set, most);
  free(callers.set.at);
  return senders;
}

static bool is_uneven(const struct sct_candidate *candidate) {
  return candidate->imbalance >= candidate->excess / 2;
}

static void name_ranks(const struct sct_profile *profile, const struct sct_candidate *candidate,
                       struct sct_finding *finding) {
  const struct sct_operation *operation = candidate->operation;
  double low = is_uneven(candidate) ? candidate->reference : 0, range = operation->time.max - low;
  finding->waiting = ranks_within(operation, low + range / 2, INFINITY);
  if (!candidate->synchronises || candidate->cause != SCT_CAUSE_WAITING) return;
  finding->awaited = ranks_within(operation, 0, low + range / 4);
  if (!finding->awaited.set.count && is_uneven(candidate))
    finding->awaited = absent_senders(profile, candidate, low + range / 4);
  sct_keep_late_ranks(profile, candidate, finding);
}

static char *ranks_text(const struct sct_named_ranks *ranks) {
  if (!ranks->set.count) return sct_copy("other ranks");
  char *ranges = sct_set_text(&ranks->set, SCT_LEADING_RANKS);
  char *text = sct_format("rank%s %s%s", sct_set_size(&ranks->set) > 1 || ranks->more ? "s" : "",
                          ranges, ranks->more ? " and others" : "");
  free(ranges);
  return text;
}

static char *cause_text(const struct sct_candidate *candidate, const struct sct_finding *finding) {
  char *waiting = ranks_text(&finding->waiting), *awaited = ranks_text(&finding->awaited), *text;
  const char *verb = sct_set_size(&finding->waiting.set) == 1 && !finding->waiting.more ? "s" : "";
  const struct sct_demand *demand = &candidate->demand;
  if (candidate->cause == SCT_CAUSE_SMALL_MESSAGES)
    text = sct_format("many small messages: %s of %s on average, on %s. Send fewer and larger ones",
                      sct_grouped(demand->small).text,
                      sct_quantity(round(demand->small_bytes / demand->small), "B").text, waiting);
  else if (!candidate->synchronises)
    text = sct_format("waiting: %s take%s longer than %s", waiting, verb,
                      candidate->covered ? "the baseline allows" : "the typical rank");
  else if (finding->awaited.set.count || is_uneven(candidate))
    text = sct_format("waiting: %s wait%s for %s", waiting, verb, awaited);
  else
    text = sct_format("waiting: %s wait%s, and no one rank is always late. The late rank changes "
                      "from call to call, or the network is slower than in the baseline",
                      waiting, verb);
  free(waiting);
  free(awaited);
  return text;
}

static char *timer_text(const struct sct_profile *profile, int index) {
  const struct sct_path *path = &profile->paths.at[index];
  const char *parent = path->parent < 0 ? SCT_PROGRAM_TIMER : profile->paths.at[path->parent].name;
  if (strcmp(parent, SCT_PROGRAM_TIMER) == 0) return sct_format("'%s'", path->name);
  return sct_format("'%s' (under '%s')", path->name, parent);
}

struct sct_finding sct_explain(const struct sct_profile *profile,
                               const struct sct_candidate *candidate, double share) {
  struct sct_finding finding = {.path = candidate->path,
                                .operation = candidate->operation,
                                .method = candidate->covered ? SCT_BY_BASELINE : SCT_BY_RANKS,
                                .cause = candidate->cause,
                                .excess = candidate->excess,
                                .share = share};
  name_ranks(profile, candidate, &finding);
  char *timer = timer_text(profile, candidate->path), *cause = cause_text(candidate, &finding);
  const char *name = candidate->operation->name;
  finding.text =
      sct_format("%s in %s loses %s over all ranks, %s of the run. It looks like %s.", name, timer,
                 sct_duration(candidate->excess).text, sct_percent(share).text, cause);
  finding.remark = sct_format(
      "%s in %s costs the mean rank %s, %s of the run. It looks like %s.", name, timer,
      sct_duration(candidate->excess / profile->run.ranks).text, sct_percent(share).text, cause);
  free(timer);
  free(cause);
  return finding;
}

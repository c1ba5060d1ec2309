/* What the calls of each operation should cost, going by their sizes and the baseline. */
#include "analysis/diagnosis/judgement.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { LARGE_BYTES = 1 << 20 };

/* The first operation of each kind that the baseline does not reach. */
struct gaps {
  const char *bytes_of, *ranks_of, *nodes_of, *model_of;
  double bytes;
  int ranks;
};

struct pricing {
  const struct sct_profile *profile;
  const struct sct_baseline *baseline;
  struct gaps gaps;
};

static void add_demand(struct sct_demand *into, const struct sct_demand *from, double part) {
  into->time += part * from->time;
  into->joined += part * from->joined;
  into->messages += part * from->messages;
  into->small += part * from->small;
  into->in_large += part * from->in_large;
  into->small_bytes += part * from->small_bytes;
}

static double price(struct pricing *pricing, const struct sct_candidate *candidate, double bytes,
                    int ranks) {
  struct gaps *gaps = &pricing->gaps;
  struct sct_expectation expected = sct_expect(pricing->baseline, candidate->family, bytes, ranks,
                                               pricing->profile->hosts.count > 1);
  if (expected.beyond_bytes && !gaps->bytes_of) {
    gaps->bytes_of = candidate->operation->name;
    gaps->bytes = bytes;
  }
  if (expected.beyond_ranks && !gaps->ranks_of) {
    gaps->ranks_of = candidate->operation->name;
    gaps->ranks = ranks;
  }
  /* A small communicator may well lie within one node. */
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only what has a family is priced. */
  bool whole = candidate->family->growth == SCT_PAIR || ranks == pricing->profile->run.ranks;
  if (expected.beyond_nodes && whole && !gaps->nodes_of)
    gaps->nodes_of = candidate->operation->name;
  return expected.time;
}

static struct sct_demand demand_of(struct pricing *pricing, const struct sct_candidate *candidate,
                                   const struct sct_bin *bin) {
  struct sct_demand demand = {0};
  if (!bin->calls || (candidate->family && !candidate->family->measured)) return demand;
  double calls = (double)bin->calls, bytes = bin->bytes / calls;
  bool small = bytes > 0 && bytes <= SCT_SMALL_MESSAGE;
  demand.messages = bytes > 0 ? calls : 0;
  demand.small = small ? calls : 0;
  demand.in_large = bytes > SCT_SMALL_MESSAGE ? bin->time : 0;
  demand.small_bytes = small ? bin->bytes : 0;
  if (!candidate->covered) return demand;

  int ranks = pricing->profile->run.ranks;
  if (bin->peers_class) ranks = (int)fmin(sct_class_limit(bin->peers_class), ranks);
  demand.time = demand.joined = calls * price(pricing, candidate, bytes, ranks);
  if (small) {
    struct sct_expectation large = sct_expect(pricing->baseline, candidate->family, LARGE_BYTES,
                                              ranks, pricing->profile->hosts.count > 1);
    demand.joined = fmin(demand.time, large.time * bin->bytes / LARGE_BYTES);
  }
  return demand;
}

static struct sct_candidate candidate_of(struct pricing *pricing, int path,
                                         const struct sct_operation *operation) {
  struct sct_candidate candidate = {path, operation, .family = sct_family_of(operation->name)};
  candidate.covered = sct_baseline_covers(pricing->baseline, operation->name, candidate.family);
  bool measurable = candidate.family && candidate.family->measured;
  if (pricing->baseline && measurable && !candidate.covered && !pricing->gaps.model_of)
    pricing->gaps.model_of = operation->name;
  SCT_EACH (bin, operation->bins) {
    struct sct_demand demand = demand_of(pricing, &candidate, bin);
    add_demand(&candidate.demand, &demand, 1);
  }
  return candidate;
}

static bool is(const struct sct_candidate *candidate, enum sct_completion completion) {
  return candidate->family && candidate->family->completion == completion;
}

/* The nonblocking calls of a timer, and the time of the calls that complete them. */
struct account {
  struct sct_demand posted;
  bool posts, unpriced;
  double waited;
};

static void enter(struct account *account, const struct sct_candidate *candidate) {
  if (is(candidate, SCT_COMPLETES)) account->waited += candidate->operation->time.sum;
  if (!is(candidate, SCT_POSTS) && !is(candidate, SCT_POSTS_UNKNOWN)) return;
  add_demand(&account->posted, &candidate->demand, 1);
  account->posts = true;
  account->unpriced |= !candidate->covered;
}

/* A profile does not say which wait completed which request. So the calls that a timer posts go
 * to its own waits, and those of timers without waits to the timers that post nothing. */
static void pass_on_posted_calls(const struct sct_profile *profile, sct_candidates *candidates) {
  struct account *accounts = sct_alloc(profile->paths.count, sizeof *accounts), pool = {0};
  SCT_EACH (candidate, *candidates) enter(&accounts[candidate->path], candidate);
  for (const struct account *own = accounts; own < accounts + profile->paths.count; own++) {
    if (!own->posts) pool.waited += own->waited;
    if (own->waited > 0) continue;
    add_demand(&pool.posted, &own->posted, 1);
    pool.unpriced |= own->unpriced;
  }
  SCT_EACH (candidate, *candidates) {
    const struct account *from =
        accounts[candidate->path].posts ? &accounts[candidate->path] : &pool;
    if (!is(candidate, SCT_COMPLETES) || from->waited <= 0) continue;
    add_demand(&candidate->demand, &from->posted, candidate->operation->time.sum / from->waited);
    candidate->covered &= !from->unpriced;
  }
  free(accounts);
}

static void warn_of_gaps(const struct gaps *gaps, bool spread, struct sct_findings *findings) {
  if (gaps->bytes_of)
    *SCT_PUSH(findings->warnings) =
        sct_format("Messages of %s in %s are outside the sizes that the baseline measured, so "
                   "their cost is extrapolated.",
                   sct_quantity(gaps->bytes, "B").text, gaps->bytes_of);
  if (gaps->ranks_of)
    *SCT_PUSH(findings->warnings) =
        sct_format("%s on %d ranks is outside the sizes that the baseline measured, so its cost is "
                   "extrapolated.",
                   gaps->ranks_of, gaps->ranks);
  if (gaps->nodes_of)
    *SCT_PUSH(findings->warnings) =
        sct_format("The run had %s, but the baseline measured %s only %s.",
                   spread ? "several nodes" : "one node", gaps->nodes_of,
                   spread ? "within one" : "across nodes");
  if (gaps->model_of)
    *SCT_PUSH(findings->warnings) = sct_format(
        "The baseline has no cost for %s, so there the ranks are compared with each other. 'sct "
        "baseline%s' measures it.",
        gaps->model_of, strncmp(gaps->model_of, "MPI_", 4) == 0 ? "" : " --shmem");
}

sct_candidates sct_gather_candidates(const struct sct_profile *profile,
                                     const struct sct_baseline *baseline,
                                     struct sct_findings *findings) {
  struct pricing pricing = {.profile = profile, .baseline = baseline};
  sct_candidates candidates = {0};
  SCT_EACH (path, profile->paths)
    SCT_EACH (operation, path->operations) {
      if (!operation->calls || operation->time.count < 1) continue;
      struct sct_candidate candidate =
          candidate_of(&pricing, (int)(path - profile->paths.at), operation);
      *SCT_PUSH(candidates) = candidate;
    }
  pass_on_posted_calls(profile, &candidates);
  warn_of_gaps(&pricing.gaps, profile->hosts.count > 1, findings);
  return candidates;
}

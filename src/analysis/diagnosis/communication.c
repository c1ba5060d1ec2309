/* Waiting in MPI that no uneven work explains: where it is, and what can be said of it. */
#include "analysis/diagnosis/evidence.h"

#include "analysis/efficiency/efficiency.h"
#include "profile/rank_classes.h"

#include <math.h>
#include <string.h>

/* Of a loss. Locks and waits that go with small messages have no size, and hold the rest. */
static const double PART_IN_SMALL_MESSAGES = 0.3;
/* In pairs of clock reads. */
static const double SHORT_CALL = 10;

int sct_path_of_waiting(const struct sct_evidence *evidence, const struct sct_group *group,
                        enum sct_loss_cause cause) {
  int found = evidence->program;
  double most = 0;
  for (int path = 0; path < (int)evidence->profile->paths.count; path++) {
    const struct sct_class_times *times = &group->times[path];
    /* Waiting that every rank shares is not due to uneven work, so it counts in full. The rest
     * counts a tenth, and decides where some rank hardly waits. */
    bool is_unfollowed = cause == SCT_UNSPLIT_COMMUNICATION && evidence->profile->replayed.windows;
    double time = is_unfollowed                  ? times->unfollowed_wait
                  : cause == SCT_WAITING_IN_TURN ? times->ideal_wait - times->unfollowed_wait
                  : cause == SCT_DATA_TRANSFER
                      ? times->wait.sum - times->ideal_wait
                      : times->wait.min * times->wait.count + 0.1 * times->wait.sum;
    if (!(time > most)) continue;
    most = time;
    found = path;
  }
  return found;
}

/* NULL if there is none. */
static const struct sct_operation *longest_operation(const struct sct_profile *profile, int path) {
  const struct sct_operation *longest = NULL;
  if (path >= 0)
    SCT_EACH (operation, profile->paths.at[path].operations)
      if (operation->calls && (!longest || operation->time.sum > longest->time.sum))
        longest = operation;
  return longest;
}

/* The mean of very different sizes is none that the program sends. So this is the size at the
 * longest call site, or else that of the calls which took longest. */
static double telling_size(const struct sct_path *path, const struct sct_operation *operation) {
  double size = operation->bytes / (double)operation->calls, longest = 0;
  sct_details sites = sct_details_of_kind(&path->details, SCT_CALL_SITE, SCT_BY_LINE);
  SCT_EACH (site, sites)
    if (site->operation == operation->name && !site->rest && site->calls &&
        site->time.all.sum > longest)
      longest = site->time.all.sum, size = site->bytes / (double)site->calls;
  free(sites.at);
  if (longest > 0) return ceil(size);
  SCT_EACH (bin, operation->bins)
    if (bin->calls && bin->time > longest)
      longest = bin->time, size = bin->bytes / (double)bin->calls;
  return ceil(size);
}

static void say_operation(struct sct_loss *loss, const struct sct_path *path,
                          const struct sct_operation *operation) {
  bool is_most = sct_spread_mean(&operation->time) >= loss->seconds / 2;
  sct_append(&loss->text, is_most ? ", mostly in %s" : ", the largest part in %s", operation->name);
  double size = telling_size(path, operation);
  if (size > 0) sct_append(&loss->text, " with %s a call", sct_quantity(size, "B").text);
}

/* Of the operation whose small messages take longest. It may send large ones too. */
static void say_small_messages(struct sct_loss *loss, const struct sct_path *path) {
  const struct sct_operation *found = NULL;
  struct sct_bin longest = {0};
  SCT_EACH (operation, path->operations) {
    struct sct_bin small = {0};
    SCT_EACH (bin, operation->bins)
      if (bin->bytes > 0 && bin->bytes <= SCT_SMALL_MESSAGE * (double)bin->calls)
        small.calls += bin->calls, small.bytes += bin->bytes, small.time += bin->time;
    if (small.calls && (!found || small.time > longest.time)) found = operation, longest = small;
  }
  if (found)
    sct_append(&loss->text, ": a rank calls %s %s times, with %s each", found->name,
               sct_calls_text((double)longest.calls / found->time.count).text,
               sct_quantity(ceil(longest.bytes / (double)longest.calls), "B").text);
}

/* Calls that return at once move no data, and measuring them takes about as long as they do. False
 * if they are not most of the loss. */
static bool add_polling(struct sct_evidence *evidence, int path, double seconds,
                        const struct sct_operation *poll) {
  double clock_reads = evidence->profile->run.pair_cost;
  if (!poll || poll->bytes > 0 || poll->time.sum > SHORT_CALL * clock_reads * (double)poll->calls ||
      sct_spread_mean(&poll->time) < SCT_DOMINANT_SHARE * seconds)
    return false;
  struct sct_loss *loss = sct_add_loss(evidence, SCT_DATA_TRANSFER, path, seconds);
  sct_retitle_loss(loss, "Polling");
  sct_append(&loss->text,
             ": a rank calls %s %s times, for %s each. Some %s of that is libsct's own measuring.",
             poll->name, sct_calls_text((double)poll->calls / poll->time.count).text,
             sct_duration(poll->time.sum / (double)poll->calls).text,
             sct_duration(clock_reads).text);
  loss->advice = sct_copy("If the rank works between those calls, poll less often. If it only "
                          "waits, send less data or fewer messages.");
  return true;
}

/* False if the findings do not put the loss down to them. */
static bool add_small_messages(struct sct_evidence *evidence, const struct sct_group *group,
                               enum sct_loss_cause cause, double seconds) {
  const struct sct_profile *profile = evidence->profile;
  int path = 0;
  double all = 0;
  for (int i = 0; i < (int)profile->paths.count; i++) {
    all += evidence->in_small_messages[i];
    if (evidence->in_small_messages[i] > evidence->in_small_messages[path]) path = i;
  }
  if (!(all >= PART_IN_SMALL_MESSAGES * seconds * group->sum.time.count)) return false;
  struct sct_loss *loss = sct_add_loss(evidence, cause, path, seconds);
  sct_retitle_loss(loss, "Passing many small messages");
  say_small_messages(loss, &profile->paths.at[path]);
  sct_append(&loss->text, ".");
  loss->advice = sct_copy("Move the data in fewer and larger messages.");
  return true;
}

/* Ranks of one node exchange messages through shared memory, and hardly need the kernel. */
static bool goes_through_kernel(const struct sct_profile *profile, double seconds) {
  int program = sct_profile_program(profile);
  if (profile->hosts.count != 1 || program < 0) return false;
  double in_kernel = sct_rank_metric(&profile->per_rank, SCT_KERNEL_TIME).sum -
                     sct_amount_or(&profile->paths.at[program].values, SCT_IO_TIME, 0);
  return in_kernel >= SCT_DOMINANT_SHARE * seconds * profile->hosts.at->ranks;
}

static char *advice_on(const struct sct_profile *profile, enum sct_loss_cause cause,
                       double seconds) {
  if (cause == SCT_DATA_TRANSFER && goes_through_kernel(profile, seconds))
    return sct_copy(
        "The kernel takes about that long, though the ranks share a node: check that MPI "
        "uses shared memory and not TCP. If it does, send less data.");
  if (cause == SCT_DATA_TRANSFER)
    return sct_copy("Send less data or fewer messages, or overlap them with work.");
  if (cause == SCT_WAITING_IN_TURN)
    return sct_copy("A faster network would not help. Even out each step, post receives earlier, "
                    "or synchronise less often.");
  if (!sct_ideal_obstacle(profile) && !profile->replayed.windows)
    return sct_copy("To tell serialisation from transfer, " SCT_HOW_TO_REPLAY ".");
  return sct_copy("Synchronise less often, send less data, or overlap it with work.");
}

void sct_add_communication(struct sct_evidence *evidence, const struct sct_group *group,
                           enum sct_loss_cause cause, double seconds) {
  if (seconds < SCT_COMMUNICATION_FACTOR * evidence->least) return;
  /* After a replay, the time of small messages is in the transfer. */
  bool may_be_latency = cause == SCT_DATA_TRANSFER || (cause == SCT_UNSPLIT_COMMUNICATION &&
                                                       !evidence->profile->replayed.windows);
  int path = sct_path_of_waiting(evidence, group, cause);
  const struct sct_operation *longest = longest_operation(evidence->profile, path);
  if (cause == SCT_DATA_TRANSFER && add_polling(evidence, path, seconds, longest)) return;
  if (may_be_latency && add_small_messages(evidence, group, cause, seconds)) return;
  bool in_start = longest && strncmp(longest->name, "MPI_Init", strlen("MPI_Init")) == 0;
  /* The start of MPI is neither serialisation nor transfer. */
  struct sct_loss *loss =
      sct_add_loss(evidence, in_start ? SCT_UNSPLIT_COMMUNICATION : cause, path, seconds);
  if (in_start) {
    sct_append(&loss->text, ", mostly in %s: MPI takes that long to start.", longest->name);
    loss->advice = sct_copy("A longer run pays this only once.");
    return;
  }
  if (cause == SCT_WAITING_IN_TURN)
    sct_append(&loss->text, ": the ranks wait for each other in turn");
  if (longest) say_operation(loss, &evidence->profile->paths.at[path], longest);
  sct_append(&loss->text,
             cause == SCT_UNSPLIT_COMMUNICATION
                 ? ": either ranks wait for each other in turn, or moving the data takes that long."
                 : ".");
  loss->advice = advice_on(evidence->profile, cause, seconds);
}

/* Losses that are the machine's or the job script's, and pass for others in the program. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/efficiency.h"
#include "profile/rank_classes.h"

#include <math.h>

/* A node is slow if even its fastest rank works this much longer than the others' mean rank. */
static const double SLOW_NODE = 1.04;

static bool lies_on(const struct sct_loss *loss, const struct sct_host *host) {
  return loss->cause == SCT_IMBALANCE && loss->ranks.count &&
         sct_set_includes(&host->members, &loss->ranks);
}

/* A slow node stretches every timer, whereas uneven work is in some. Returns the share of all work
 * that is in timers whose slowest rank is on the host, and clearly slow. */
static double share_stretched(const struct sct_evidence *evidence, const struct sct_host *host,
                              double factor, int *timers) {
  double all = 0, stretched = 0;
  for (size_t i = 0; i < evidence->profile->paths.count; i++) {
    const struct sct_spread *work = &evidence->busiest->times[i].work.all;
    all += work->sum;
    if (!work->count || !sct_set_has(&host->members, work->max_rank) ||
        work->max * work->count < (1 + factor) / 2 * work->sum)
      continue;
    stretched += work->sum;
    *timers += work->max >= evidence->least;
  }
  return stretched / all;
}

void sct_diagnose_slow_node(struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  const struct sct_host *slow = NULL;
  struct sct_spread all = {0};
  SCT_EACH (host, profile->hosts) {
    sct_spread_add(&all, &host->work);
    if (host->work.count && (!slow || sct_spread_mean(&host->work) > sct_spread_mean(&slow->work)))
      slow = host;
  }
  if (!slow || slow->work.count == all.count || evidence->groups.count != 1 || !evidence->busiest)
    return;
  double own = sct_spread_mean(&slow->work),
         others = (all.sum - slow->work.sum) / (all.count - slow->work.count),
         seconds = own - sct_spread_mean(&all);
  int timers = 0;
  if (seconds < evidence->least || slow->work.min < SLOW_NODE * others ||
      !(share_stretched(evidence, slow, own / sct_spread_mean(&all), &timers) >= 0.8))
    return;
  if (timers < 2 && slow->work.count < 2) return;
  for (size_t i = evidence->losses.count; i-- > 0;)
    if (lies_on(&evidence->losses.at[i], slow)) sct_drop_loss(evidence, i);
  struct sct_loss *loss = sct_add_loss(evidence, SCT_SLOW_NODE, evidence->program, seconds);
  sct_set_join(&loss->ranks, &slow->members);
  sct_append(&loss->text, ": ");
  sct_say_ranks(&loss->text, profile, &loss->ranks);
  sct_append(&loss->text, " take%s %s longer than the others in all timers alike.",
             slow->work.count == 1 ? "s" : "", sct_percent(own / others - 1).text);
  loss->advice = sct_format(
      "Run without %s. If the same ranks are slow on another node, they have more work instead.",
      slow->name);
}

static const struct sct_host *host_of(const struct sct_profile *profile, int rank) {
  SCT_EACH (host, profile->hosts)
    if (sct_set_has(&host->members, rank)) return host;
  return NULL;
}

/* The kernel adds up the time for which a quota stopped each CPU, and a thread is on just one. */
static double throttled_per_thread(const struct sct_host *host) {
  struct sct_spread throttled = sct_rank_metric(&host->per_rank, SCT_THROTTLED);
  if (!throttled.count) return 0;
  double threads = (double)host->threads * throttled.count / fmax(host->ranks, 1);
  return throttled.max / fmax(1, fmin(threads, sct_set_size(&host->cpus)));
}

/* Then free cores would not help. A quota may be that of one rank, or of all on the host. */
static bool uses_up_quota(const struct sct_host *host, double length) {
  struct sct_spread quota = sct_rank_metric(&host->per_rank, SCT_CPU_QUOTA),
                    ran = sct_rank_metric(&host->per_rank, SCT_CPU_TIME);
  double allowed = quota.min * length;
  return quota.count &&
         (ran.max >= 0.8 * allowed || (ran.sum >= 0.8 * allowed && ran.sum <= 1.2 * allowed));
}

static void say_quota(struct sct_loss *loss, const struct sct_host *host) {
  struct sct_spread quota = sct_rank_metric(&host->per_rank, SCT_CPU_QUOTA);
  if (quota.count)
    sct_append(&loss->text, ": the job's cgroup on %s has a quota of %.4g CPU%s, and used it up.",
               host->name, quota.min, quota.min == 1 ? "" : "s");
  else
    sct_append(&loss->text, ": a CPU quota on a cgroup around the container on %s was used up.",
               host->name);
  loss->advice = sct_copy("Raise that quota, as with Docker's --cpus, Kubernetes' limits.cpu or "
                          "systemd's CPUQuota, or run fewer threads under it.");
}

static bool is_overfilled(const struct sct_host *host) {
  return host && host->cpus.count && host->threads > sct_set_size(&host->cpus);
}

/* Threads that take turns on a core wait for each other at every barrier. With cores of their own
 * they would not, but the run cannot gain more than the cores that it lacks. */
static double with_waits_of_team(struct sct_evidence *evidence, const struct sct_host *host,
                                 double seconds) {
  double most = evidence->length * (1 - (double)sct_set_size(&host->cpus) / host->threads),
         all = seconds;
  for (size_t i = evidence->losses.count; i-- > 0;) {
    const struct sct_loss *loss = &evidence->losses.at[i];
    if (loss->cause != SCT_THREAD_IMBALANCE && loss->cause != SCT_RUNTIME_OVERHEAD) continue;
    all += loss->seconds;
    sct_drop_loss(evidence, i);
  }
  return fmax(seconds, fmin(all, most));
}

static void say_binding(struct sct_loss *loss, const struct sct_host *host) {
  if (!is_overfilled(host)) {
    sct_append(&loss->text, ": threads were ready to run, and others had their cores.");
    loss->advice = sct_copy("Look for other processes on the node, and for ranks or threads that "
                            "are bound to the same core.");
    return;
  }
  int cpus = sct_set_size(&host->cpus);
  char *list = sct_set_text(&host->cpus, SCT_FEW_RANGES);
  sct_append(&loss->text, ": %d %s on %s are bound to %d CPU%s (%s).", host->threads,
             host->threads > host->ranks ? "threads" : "ranks", host->name, cpus,
             cpus == 1 ? "" : "s", list);
  free(list);
  loss->advice = sct_format(
      "Give each thread a core of its own, with the launcher's binding options or OMP_PLACES, or "
      "run fewer%s.",
      host->threads > host->ranks
          ? ": set OMP_NUM_THREADS, or a library's own, such as OPENBLAS_NUM_THREADS"
          : "");
}

void sct_diagnose_starvation(struct sct_evidence *evidence) {
  const struct sct_rank_class *ranks = evidence->busiest ? &evidence->busiest->sum : NULL;
  if (!ranks || !ranks->core_wait.count) return;
  bool observed =
      evidence->program >= 0 && evidence->profile->paths.at[evidence->program].pop_inputs.cpus;
  /* Without interception, a rank that spins while it waits for a sleeping one looks like one that
   * works. */
  double seconds =
      observed || ranks->runnable_ranks == ranks->time.count ? ranks->starved.all.max : 0;
  if (observed)
    seconds = fmin(seconds + evidence->without_core, fmax(seconds, ranks->core_wait.max));
  /* Where ranks take turns on a core, a message waits for its receiver's turn. */
  if (sct_are_crowded(ranks)) {
    for (size_t i = evidence->losses.count; i-- > 0;) {
      const struct sct_loss *loss = &evidence->losses.at[i];
      if (loss->cause != SCT_UNSPLIT_COMMUNICATION ||
          !(seconds >= evidence->least || ranks->runnable_ranks == ranks->time.count))
        continue;
      seconds = fmin(seconds + loss->seconds, fmax(seconds, ranks->core_wait.max));
      sct_drop_loss(evidence, i);
    }
  }
  const struct sct_host *host = host_of(evidence->profile, ranks->starved.all.max_rank);
  if (!is_overfilled(host)) seconds -= evidence->waking_cores;
  if (seconds < 2 * evidence->least) return;
  if (is_overfilled(host)) seconds = with_waits_of_team(evidence, host, seconds);
  struct sct_loss *loss = sct_add_loss(evidence, SCT_STARVATION, evidence->program, seconds);
  bool all_alike = ranks->starved.all.count == evidence->profile->run.ranks &&
                   ranks->starved.all.min >= ranks->starved.all.max / 2;
  for (int i = 0; !all_alike && i < ranks->starved.most.count; i++)
    if (ranks->starved.most.at[i].time >= ranks->starved.all.max / 2)
      sct_set_add(&loss->ranks, ranks->starved.most.at[i].rank, ranks->starved.most.at[i].rank);
  double throttled = host ? fmin(throttled_per_thread(host), seconds) : 0;
  if (host && (throttled >= seconds / 2 || uses_up_quota(host, evidence->length))) {
    say_quota(loss, host);
    return;
  }
  say_binding(loss, host);
  if (throttled >= evidence->least)
    sct_append(&loss->text, " For %s of that, a cgroup's CPU quota stopped them.",
               sct_duration(throttled).text);
}

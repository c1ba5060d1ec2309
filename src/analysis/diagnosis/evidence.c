#include "analysis/diagnosis/evidence.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 60, MOST_HOSTS_NAMED = 3 };

const struct sct_cause_words sct_cause_words[SCT_LOSS_CAUSES] = {
    [SCT_STARVATION] = {"starvation", "Waiting for a core"},
    [SCT_IDLE_RANKS] = {"idle_ranks", "Idling"},
    [SCT_IMBALANCE] = {"imbalance", "Imbalance"},
    [SCT_WAITING_IN_TURN] = {"serialisation", "Serialisation"},
    [SCT_DATA_TRANSFER] = {"transfer", "Data transfer"},
    [SCT_UNSPLIT_COMMUNICATION] = {"communication", "Communication"},
    [SCT_SERIAL_CODE] = {"openmp_serial", "Serial code"},
    [SCT_THREAD_IMBALANCE] = {"openmp_imbalance", "Imbalance between threads"},
    [SCT_RUNTIME_OVERHEAD] = {"openmp_overhead", "OpenMP overhead"},
    [SCT_FILE_IO] = {"io", "File I/O"},
    [SCT_SLOW_NODE] = {"slow_node", "A slow node"},
    [SCT_SLOW_FIRST_CALL] = {"warm_up", "A warm-up"},
    [SCT_SLOW_CALLS] = {"spike", "A spike"},
    [SCT_DRIFTING_CALLS] = {"drift", "A drift"},
    [SCT_MEASUREMENT] = {"measurement", "The measurement itself"},
    [SCT_IDLE_GPU] = {"gpu_idle", "An idle GPU"},
    [SCT_GPU_COPIES] = {"gpu_copies", "Copying to and from the GPU"},
    [SCT_REFAULTING] = {"page_faults", "Allocating memory anew"},
};

/* Both ends of a long name stay, as either may be what tells it from others. */
static void say_name(char **text, const char *name) {
  size_t length = strlen(name), head = LONGEST_NAME / 2, tail = length - head;
  if (length <= LONGEST_NAME + 3) {
    sct_append(text, "'%s'", name);
    return;
  }
  /* Not in the middle of a UTF-8 character. */
  while ((name[head] & 0xc0) == 0x80) head--;
  while ((name[tail] & 0xc0) == 0x80) tail++;
  sct_append(text, "'%.*s...%s'", (int)head, name, name + tail);
}

void sct_say_timer(char **text, const struct sct_profile *profile, int path) {
  const struct sct_path *timer = &profile->paths.at[path];
  bool in_context = false, elsewhere = false;
  SCT_EACH (other, profile->paths)
    if (other != timer && other->name == timer->name && other->time.count)
      *(other->context == timer->context ? &in_context : &elsewhere) = true;
  say_name(text, timer->name);
  bool under = in_context && timer->parent >= 0;
  if (!under && !elsewhere) return;
  sct_append(text, under ? " (under " : " (context ");
  say_name(text, under ? profile->paths.at[timer->parent].name
                       : profile->contexts.at[timer->context].name);
  sct_append(text, ")");
}

void sct_say_ranks(char **text, const struct sct_profile *profile, const sct_number_set *ranks) {
  char *list = sct_ranks_text(ranks, SCT_FEW_RANGES);
  sct_append(text, "%s", list);
  free(list);
  if (profile->hosts.count < 2) return;
  const char *hosts[MOST_HOSTS_NAMED];
  int count = 0;
  SCT_EACH (host, profile->hosts) {
    sct_number_set on_host = {0};
    sct_set_join(&on_host, &host->members);
    sct_set_intersect(&on_host, ranks);
    if (on_host.count && count++ < MOST_HOSTS_NAMED) hosts[count - 1] = host->name;
    free(on_host.at);
  }
  if (count > MOST_HOSTS_NAMED) sct_append(text, " on %s nodes", sct_grouped(count).text);
  for (int i = 0; i < count && count <= MOST_HOSTS_NAMED; i++)
    sct_append(text, "%s %s", !i ? " on" : i + 1 < count ? "," : " and", hosts[i]);
}

static struct sct_loss *begin_loss(struct sct_evidence *evidence, enum sct_loss_cause cause,
                                   int path, double seconds) {
  struct sct_loss *loss = SCT_PUSH(evidence->losses);
  *loss = (struct sct_loss){.cause = cause,
                            .title = sct_cause_words[cause].label,
                            .path = path,
                            .seconds = seconds,
                            .frame = -1,
                            .most = NAN,
                            .mean = NAN};
  loss->text = sct_copy(loss->title);
  return loss;
}

static struct sct_loss *say_cost(const struct sct_evidence *evidence, struct sct_loss *loss) {
  sct_append(&loss->text, " costs %s, %s of the run", sct_duration(loss->seconds).text,
             sct_percent(loss->seconds / evidence->length).text);
  return loss;
}

struct sct_loss *sct_add_loss_in_code(struct sct_evidence *evidence, enum sct_loss_cause cause,
                                      int path, char *words, double seconds) {
  struct sct_loss *loss = begin_loss(evidence, cause, path, seconds);
  sct_append(&loss->text, " in %s", words);
  free(words);
  if (path != evidence->program) {
    sct_append(&loss->text, " in ");
    sct_say_timer(&loss->text, evidence->profile, path);
  }
  return say_cost(evidence, loss);
}

struct sct_loss *sct_add_summed_loss(struct sct_evidence *evidence, enum sct_loss_cause cause,
                                     int path, double seconds, double own) {
  struct sct_loss *loss = begin_loss(evidence, cause, path, seconds);
  if (path >= 0 && path != evidence->program) {
    sct_append(&loss->text, " in ");
    sct_say_timer(&loss->text, evidence->profile, path);
  } else if (path >= 0 && evidence->profile->paths.count > 1 && cause != SCT_STARVATION &&
             cause != SCT_SLOW_NODE && cause != SCT_IDLE_RANKS && !isnan(own)) {
    sct_append(&loss->text, own >= SCT_DOMINANT_SHARE * seconds ? " outside the timers"
                                                                : " spread over the timers");
  }
  return say_cost(evidence, loss);
}

struct sct_loss *sct_add_loss(struct sct_evidence *evidence, enum sct_loss_cause cause, int path,
                              double seconds) {
  return sct_add_summed_loss(evidence, cause, path, seconds, seconds);
}

void sct_retitle_loss(struct sct_loss *loss, const char *title) {
  char *text = sct_format("%s%s", title, loss->text + strlen(loss->title));
  free(loss->text);
  loss->text = text;
  loss->title = title;
}

void sct_loss_free(struct sct_loss *loss) {
  free(loss->ranks.at);
  free(loss->waiting_ranks.at);
  free(loss->text);
  free(loss->advice);
  free(loss->place);
}

void sct_drop_loss(struct sct_evidence *evidence, size_t index) {
  sct_loss_free(&evidence->losses.at[index]);
  evidence->losses.at[index] = evidence->losses.at[--evidence->losses.count];
}

double sct_above_mean(const struct sct_spread *spread, int ranks) {
  return spread->count ? fmax(0, spread->max - spread->sum / ranks) : 0;
}

bool sct_is_slow_rank(const struct sct_ranking *work, int ranks, int rank) {
  for (int i = 0; i < work->most.count; i++)
    if (work->most.at[i].rank == rank)
      return work->most.at[i].time >= (work->all.max + work->all.sum / ranks) / 2;
  return false;
}

void sct_explain_imbalance(const struct sct_evidence *evidence, const struct sct_group *group,
                           struct sct_loss *loss, const struct sct_ranking *work, bool observed) {
  int ranks = group->sum.time.count;
  loss->most = work->all.max;
  loss->mean = work->all.sum / ranks;
  for (int i = 0; i < work->most.count; i++)
    if (sct_is_slow_rank(work, ranks, work->most.at[i].rank))
      sct_set_add(&loss->ranks, work->most.at[i].rank, work->most.at[i].rank);
  int slow = sct_set_size(&loss->ranks);
  sct_append(&loss->text, ": ");
  sct_say_ranks(&loss->text, evidence->profile, &loss->ranks);
  sct_append(&loss->text, "%s %s%s %s against a mean of %s",
             slow == SCT_LEADING_RANKS ? " and maybe more" : "", observed ? "work" : "take",
             slow > 1 ? " up to" : "s", sct_duration(loss->most).text,
             sct_duration(loss->mean).text);
  if (evidence->groups.count > 1) sct_append(&loss->text, " in %s", group->title);
  sct_append(&loss->text, ".");
  loss->advice = sct_copy(
      work->all.count < ranks
          ? "Only some ranks run it: share it among all, or overlap it with the others' work."
          : "Share that work more evenly among the ranks.");
  if (!observed && work->all.count == ranks)
    sct_append(&loss->advice,
               " If the time is waiting, look at rank %d instead; sct run tells which it is.",
               work->all.min_rank);
}

double sct_group_weight(const struct sct_evidence *evidence, const struct sct_group *group) {
  return group == evidence->busiest ? 1
                                    : (double)group->sum.time.count / evidence->profile->run.ranks;
}

int *sct_inner_paths_first(const struct sct_evidence *evidence) {
  size_t count = evidence->profile->paths.count, listed = 0;
  int *order = sct_alloc(count, sizeof *order);
  /* A parent precedes its children, but "(program)" need not precede other contexts. */
  for (int path = (int)count; path-- > 0;)
    if (path != evidence->program) order[listed++] = path;
  if (evidence->program >= 0) order[listed] = evidence->program;
  return order;
}

size_t sct_add_losses(struct sct_evidence *evidence, enum sct_loss_cause cause, const double *own) {
  const struct sct_profile *profile = evidence->profile;
  size_t first = evidence->losses.count;
  int *order = sct_inner_paths_first(evidence);
  double *from_inside = sct_alloc(profile->paths.count, sizeof *from_inside);
  for (size_t i = 0; i < profile->paths.count; i++) {
    int path = order[i], around = sct_enclosing_path(profile, path, evidence->program);
    double seconds = own[path] + from_inside[path];
    if (seconds >= evidence->least && !profile->paths.at[path].unstopped)
      sct_add_summed_loss(evidence, cause, path, seconds, own[path]);
    else if (around >= 0 && seconds > 0)
      from_inside[around] += seconds;
  }
  free(from_inside);
  free(order);
  return first;
}

/* What whole ranks used: memory and cores. And the part of their life that was not measured. */
#include "report/report.h"
#include "formats/text/caveats.h"
#include "profile/rank_classes.h"

#include <math.h>

enum { GROWING_TIMERS = 3 };
/* Of the peak memory. */
static const double NOTABLE_GROWTH = 0.1;

static void print_line(const struct sct_document *document, char *text) {
  if (*text) sct_text_wrap(document->out, text, 0, SCT_PAGE_WIDTH);
  free(text);
}

/* For each path, by how much it raised the peak outside its children, on all ranks. To be freed. */
static double *own_growth(const struct sct_profile *profile) {
  double *own = sct_alloc(profile->paths.count, sizeof *own);
  int program = sct_profile_program(profile);
  for (int i = 0; i < (int)profile->paths.count; i++) {
    double growth = sct_amount_or(&profile->paths.at[i].values, SCT_MEMORY_GROWTH, 0);
    int parent = sct_enclosing_path(profile, i, program);
    if (i != program && profile->paths.at[i].time.count) own[i] += growth;
    if (parent >= 0) own[parent] -= growth;
  }
  return own;
}

static void say_growth(char **text, const struct sct_profile *profile, double peak) {
  double *own = own_growth(profile);
  for (int named = 0; named < GROWING_TIMERS && profile->paths.count; named++) {
    size_t most = 0;
    for (size_t i = 0; i < profile->paths.count; i++)
      if (own[i] > own[most]) most = i;
    if (!(own[most] > NOTABLE_GROWTH * peak)) break;
    const struct sct_path *path = &profile->paths.at[most];
    sct_append(text, "%s %s%s in '%s'", named ? "," : "; it grew by",
               sct_quantity(own[most] / path->time.count, "B").text,
               !named && profile->run.ranks > 1 ? " per rank" : "", path->name);
    own[most] = 0;
  }
  free(own);
}

static char *memory_text(const struct sct_profile *profile) {
  struct sct_spread peak = sct_rank_metric(&profile->per_rank, SCT_PEAK_MEMORY);
  if (!peak.count) return sct_copy("");
  char *text = sct_format("Peak memory %s", sct_quantity(peak.max, "B").text);
  if (peak.count > 1)
    sct_append(&text, " on rank %d, mean %s", peak.max_rank,
               sct_quantity(sct_spread_mean(&peak), "B").text);
  const struct sct_host *fullest = NULL;
  double most = peak.max;
  SCT_EACH (host, profile->hosts) {
    double sum = sct_rank_metric(&host->per_rank, SCT_PEAK_MEMORY).sum;
    if (sum > most) most = sum, fullest = host;
  }
  /* The ranks' peaks need not coincide, and each counts the pages that they share. */
  if (fullest)
    sct_append(&text, ", at most %s on %s", sct_quantity(most, "B").text,
               profile->hosts.count > 1 ? fullest->name : "the node");
  say_growth(&text, profile, peak.max);
  return text;
}

static double threads_per_cpu(const struct sct_host *host) {
  return host->cpus.count ? (double)host->threads / sct_set_size(&host->cpus) : 0;
}

/* Of the node whose CPUs are most crowded. */
static void say_binding(char **text, const struct sct_profile *profile) {
  const struct sct_host *crowded = profile->hosts.at;
  SCT_EACH (host, profile->hosts)
    if (threads_per_cpu(host) > threads_per_cpu(crowded)) crowded = host;
  if (!profile->hosts.count || !crowded->cpus.count) return;
  char *cpus = sct_set_text(&crowded->cpus);
  sct_append(text, "; %d thread%s on CPU%s %s", crowded->threads, crowded->threads > 1 ? "s" : "",
             sct_set_size(&crowded->cpus) > 1 ? "s" : "", cpus);
  if (profile->hosts.count > 1) sct_append(text, " of %s", crowded->name);
  free(cpus);
}

static char *cores_text(const struct sct_profile *profile) {
  struct sct_spread cpu = sct_rank_metric(&profile->per_rank, SCT_CPU_TIME);
  struct sct_spread wait = sct_rank_metric(&profile->per_rank, SCT_CORE_WAIT);
  if (!cpu.count) return sct_copy("");
  char *text = sct_format("CPU time %s%s", sct_duration(sct_spread_mean(&cpu)).text,
                          cpu.count > 1 ? " per rank" : "");
  if (wait.count)
    sct_append(&text, ", and %s waiting for a core", sct_duration(sct_spread_mean(&wait)).text);
  if (wait.count && wait.count < cpu.count)
    sct_append(&text, " on the %d where that is measured", wait.count);
  say_binding(&text, profile);
  struct sct_spread quota = sct_rank_metric(&profile->per_rank, SCT_CPU_QUOTA);
  if (quota.count)
    sct_append(&text, ", under a quota of %.4g CPU%s", quota.min, quota.min == 1 ? "" : "s");
  if (!wait.count)
    sct_append(&text, ". Waiting for a core was not measured: the kernel had no account of it for "
                      "some threads, as when they have ended");
  return text;
}

void sct_summarise_resources(struct sct_document *document, const struct sct_profile *profile) {
  print_line(document, sct_unmeasured_text(profile));
  print_line(document, cores_text(profile));
  print_line(document, memory_text(profile));
}

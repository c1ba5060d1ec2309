/* The lines under the title: what ran, and what whole ranks used. */
#include "profile/rank_classes.h"
#include "report/of_run.h"

enum { GROWING_TIMERS = 3, MOST_ATTRIBUTES = 24 };
/* Of the peak memory. */
static const double NOTABLE_GROWTH = 0.1;

char *sct_title_of(const struct sct_profile *profile, const sct_groups *groups) {
  const struct sct_run *run = &profile->run;
  struct sct_names programs = {0};
  SCT_EACH (group, *groups)
    if (group->sum.program) sct_names_add(&programs, group->sum.program);
  size_t count = programs.texts.count;
  const char *command = count > 1      ? programs.texts.at[0]
                        : run->command ? run->command
                                       : run->program;
  char *title = command ? sct_format("SCT summary of %s", command) : sct_copy("SCT summary");
  for (size_t i = 1; i < count; i++)
    sct_append(&title, "%s%s", i + 1 < count ? ", " : " and ", programs.texts.at[i]);
  sct_names_free(&programs);
  return title;
}

static char *run_text(const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  char *text = sct_format("%s", sct_duration(sct_run_length(profile)).text);
  if (run->reset > 0) sct_append(&text, " since a reset");
  if (run->mpi || run->ranks > 1)
    sct_append(&text, ", %s rank%s", sct_grouped(run->ranks).text, run->ranks > 1 ? "s" : "");
  if (run->threads > 1)
    sct_append(&text, "%s %d threads", run->ranks > 1 ? " of up to" : ",", run->threads);
  if (profile->hosts.count == 1) sct_append(&text, " on %s", profile->hosts.at->name);
  if (profile->hosts.count > 1)
    sct_append(&text, " on %s nodes", sct_grouped((double)profile->hosts.count).text);
  if (run->started > 0) sct_append(&text, ", started %s", sct_local_time(run->started).text);
  if (run->job) sct_append(&text, ", job %s", run->job);
  return text;
}

static char *attributes_text(const struct sct_profile *profile) {
  size_t count = profile->attributes.count;
  char *text = sct_copy("");
  for (size_t i = 0; i < count && i < MOST_ATTRIBUTES; i++) {
    char *value = sct_attribute_text(&profile->attributes.at[i]);
    sct_append(&text, "%s%s=%s", i ? ", " : "", profile->attributes.at[i].key, value);
    free(value);
  }
  if (count > MOST_ATTRIBUTES) sct_append(&text, " and %zu more", count - MOST_ATTRIBUTES);
  return text;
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

static char *growth_text(const struct sct_profile *profile) {
  double peak = sct_rank_metric(&profile->per_rank, SCT_PEAK_MEMORY).max;
  char *text = sct_copy("");
  double *own = own_growth(profile);
  for (int named = 0; named < GROWING_TIMERS && profile->paths.count && peak > 0; named++) {
    size_t most = 0;
    for (size_t i = 0; i < profile->paths.count; i++)
      if (own[i] > own[most]) most = i;
    if (!(own[most] > NOTABLE_GROWTH * peak)) break;
    const struct sct_path *path = &profile->paths.at[most];
    sct_append(&text, "%s %s%s in '%s'", named ? "," : "Peak memory grew by",
               sct_quantity(own[most] / path->time.count, "B").text,
               !named && profile->run.ranks > 1 ? " per rank" : "", path->name);
    own[most] = 0;
  }
  free(own);
  return text;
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
  char *cpus = sct_set_text(&crowded->cpus, SCT_FEW_RANGES);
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

static void add_detail(struct sct_report *report, const char *label, const char *text) {
  if (text) sct_add_paragraph(report, SCT_FACT, 0, sct_format("%s: %s", label, text));
}

void sct_add_facts(struct sct_report *report, const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  sct_add_paragraph(report, SCT_FACT, SCT_ALWAYS, run_text(profile));
  sct_add_paragraph(report, SCT_FACT, SCT_ALWAYS, cores_text(profile));
  sct_add_paragraph(report, SCT_FACT, SCT_ALWAYS, memory_text(profile));
  sct_add_paragraph(report, SCT_FACT, SCT_NOTABLE, growth_text(profile));
  sct_add_paragraph(report, SCT_FACT, SCT_ALWAYS, attributes_text(profile));
  add_detail(report, "Processor", run->processor);
  add_detail(report, "MPI library", run->mpi_library);
  add_detail(report, "Clock", run->clock);
  add_detail(report, "Cost of a start and a stop",
             run->pair_cost > 0 ? sct_duration(run->pair_cost).text : NULL);
}

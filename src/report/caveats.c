/* What a profile's times leave out. */
#include "analysis/efficiency/figures.h"
#include "profile/owners.h"
#include "report/of_run.h"

/* Of the run. */
static const double NOTABLE_GAP = 0.1;
/* Seconds. MPI_Init itself takes a good part of this, so less is no news. */
static const double USUAL_START = 0.5;
/* Seconds. Less is too few samples to tell. */
static const double LEAST_OWN_COST = 0.1;

static char *unmeasured_text(const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  double least = NOTABLE_GAP * sct_run_length(profile);
  char *text = sct_copy("");
  if (run->unmeasured > fmax(least, USUAL_START))
    sct_append(&text, "Not measured: %s before %s", sct_duration(run->unmeasured).text,
               run->mpi ? "MPI_Init returned" : "libsct started");
  if (run->paused > 0)
    sct_append(&text, "%s %s while measuring was paused",
               *text ? ", and" : "Not measured:", sct_duration(run->paused).text);
  return text;
}

static char *missing_gpu_text(const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  char *text = sct_copy("");
  bool has_some = false;
  SCT_EACH (host, profile->hosts) has_some |= host->devices.count > 0;
  if (run->no_gpu)
    sct_append(&text, "%s GPU time was not measured: %s.",
               has_some ? "Some" : "All times are the host's, and", run->no_gpu);
  if (run->gpu_dropped)
    sct_append(&text,
               "%s%s records of GPU kernels or copies were dropped, so GPU times are too low.",
               *text ? " " : "", sct_grouped((double)run->gpu_dropped).text);
  if (*text && has_some)
    sct_append(&text, " The GPUs' idle time and efficiencies are therefore not measured.");
  return text;
}

static char *partial_reset_text(const struct sct_profile *profile) {
  const struct sct_path *first = NULL;
  int program = sct_profile_program(profile);
  bool others = false;
  SCT_EACH (path, profile->paths) {
    if (path - profile->paths.at == program ||
        !(sct_amount_or(&path->values, SCT_UNLISTED_TIME, 0) < -1e-6))
      continue;
    others |= first && first->name != path->name;
    if (!first) first = path;
  }
  if (!first) return sct_copy("");
  return sct_format("Timer '%.80s'%s reset and the timers inside were not, so these also hold time "
                    "from before, and can be longer than their parent.",
                    first->name, others ? " and others were" : " was");
}

static char *untimed_text(const struct sct_profile *profile) {
  const struct sct_path *most = NULL;
  struct sct_map names = {0};
  double calls = 0, most_calls = 0;
  SCT_EACH (path, profile->paths) {
    double own = sct_amount_or(&path->values, SCT_UNTIMED_CALLS, 0);
    if (own > 0) sct_map_put(&names, (uintptr_t)path->name, 0, 0);
    if (own > most_calls) most = path, most_calls = own;
    calls += own;
  }
  double others = (double)names.count - 1;
  sct_map_free(&names);
  if (!most) return sct_copy("");
  char *text = sct_format("%s calls of '%.80s'", sct_grouped(calls).text, most->name);
  if (others > 0) sct_append(&text, " and %s more", sct_grouped(others).text);
  sct_append(&text,
             " were only counted, as calls under %s are too short to time. Their time is in the "
             "timers around them.",
             sct_duration(SCT_SHORTEST_RANGE).text);
  return text;
}

static char *own_cost_text(const struct sct_profile *profile) {
  double seconds = 0, length = sct_run_length(profile);
  SCT_EACH (path, profile->paths)
    SCT_EACH (detail, path->details)
      if (detail->kind == SCT_LIBRARY &&
          sct_owner_of_object(detail->code.object) == SCT_LIBSCT_CODE)
        seconds +=
            sct_function_scale(profile, path) * detail->time.all.sum / sct_measured_ranks(profile);
  if (!(seconds > fmax(NOTABLE_GAP * length, LEAST_OWN_COST))) return sct_copy("");
  return sct_format("Samples put %s of the run in libsct itself, as the program makes very many "
                    "short calls. Without libsct it is faster by at least that.",
                    sct_percent(seconds / length).text);
}

/* A warning was printed when the run ended, so the summary does not repeat it. */
static void add_note(struct sct_report *report, const struct sct_profile *profile,
                     const struct sct_note *note) {
  char *text = sct_copy(note->text);
  if (note->ranks && profile->run.ranks > 1)
    sct_append(&text, " (on rank %d%s)", note->first_rank,
               note->ranks > 1 ? sct_word(report, " and %s more", sct_grouped(note->ranks - 1).text)
                               : "");
  sct_add_paragraph(report, SCT_CAVEAT, note->ranks ? 0 : SCT_ALWAYS, text);
}

void sct_add_caveats(struct sct_report *report, const struct sct_profile *profile) {
  sct_add_paragraph(report, SCT_CAVEAT, SCT_ALWAYS, unmeasured_text(profile));
  if (sct_profile_from_snapshots(profile))
    sct_add_words(report, SCT_CAVEAT, "This profile is incomplete: it was merged from snapshots.");
  SCT_EACH (note, profile->notes) add_note(report, profile, note);
  sct_add_paragraph(report, SCT_CAVEAT, SCT_ALWAYS, missing_gpu_text(profile));
  sct_add_paragraph(report, SCT_CAVEAT, SCT_ALWAYS, own_cost_text(profile));
  sct_add_paragraph(report, SCT_CAVEAT, SCT_ALWAYS, untimed_text(profile));
  sct_add_paragraph(report, SCT_CAVEAT, SCT_ALWAYS, partial_reset_text(profile));
}

/* The report for people: what ran, what it shows, and then the figures. */
#include "report/report.h"

#include "analysis/efficiency/throughput.h"
#include "base/text.h"
#include "formats/summary/groups.h"
#include "formats/text/caveats.h"
#include "formats/writers.h"

enum { MOST_ATTRIBUTES = 24 };

static void print_title(FILE *out, const struct sct_profile *profile, const sct_groups *groups) {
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
  sct_text_print(out, title, sct_text_width(title) > SCT_PAGE_WIDTH ? SCT_PAGE_WIDTH : 0);
  fputc('\n', out);
  free(title);
}

static void print_facts(FILE *out, const struct sct_profile *profile) {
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
  sct_text_wrap(out, text, 0, SCT_PAGE_WIDTH);
  free(text);
}

static void print_attributes(FILE *out, const struct sct_profile *profile) {
  size_t count = profile->attributes.count;
  if (!count) return;
  char *text = sct_copy("");
  for (size_t i = 0; i < count && i < MOST_ATTRIBUTES; i++) {
    char *value = sct_attribute_text(&profile->attributes.at[i]);
    sct_append(&text, "%s%s=%s", i ? ", " : "", profile->attributes.at[i].key, value);
    free(value);
  }
  if (count > MOST_ATTRIBUTES) sct_append(&text, " and %zu more", count - MOST_ATTRIBUTES);
  sct_text_wrap(out, text, 0, SCT_PAGE_WIDTH);
  free(text);
}

/* These qualify every figure, so they come before all. */
static void print_notes(struct sct_document *document, const struct sct_profile *profile) {
  char *text = sct_copy(sct_profile_from_snapshots(profile)
                            ? "This profile is incomplete: it was merged from snapshots."
                            : "");
  SCT_EACH (note, profile->notes)
    if (!note->ranks) sct_append(&text, " %s", note->text);
  char *gpu = sct_missing_gpu_text(profile);
  if (*gpu) sct_append(&text, " %s", gpu);
  free(gpu);
  char *reset = sct_partial_reset_text(profile);
  if (*reset) sct_append(&text, " %s", reset);
  free(reset);
  if (*text) sct_document_styled(document, SCT_YELLOW, text);
  free(text);
}

static void print_throughput(struct sct_document *document, const struct sct_profile *profile) {
  SCT_EACH (throughput, profile->throughputs) {
    char *text = sct_throughput_text(throughput);
    sct_document_paragraph(document, "Throughput: %s.", text);
    free(text);
  }
}

bool sct_write_summary(const struct sct_view *view, FILE *out, const char *name) {
  (void)name;
  const struct sct_profile *profile = view->profile;
  bool colour = view->colour || sct_wants_colour(out);
  struct sct_document document = {.out = out, .colour = colour, .begun = true};
  sct_groups groups = sct_groups_of(profile);
  struct sct_profile unmixed = sct_profile_unmixed(profile, &groups);
  print_title(out, profile, &groups);
  print_facts(out, profile);
  sct_summarise_resources(&document, profile);
  print_attributes(out, profile);
  print_notes(&document, profile);
  sct_summarise_causes(&document, profile);
  print_throughput(&document, profile);

  sct_summarise_timers(&document, profile, &groups);
  sct_summarise_details(&document, profile, &groups);
  sct_summarise_calls(&document, &unmixed);
  sct_summarise_efficiency(&document, &unmixed);
  sct_summarise_gpus(&document, profile);
  sct_summarise_io(&document, profile);
  sct_summarise_counters(&document, profile);
  sct_summarise_nodes(&document, profile);
  if (view->baseline) sct_print_findings(view, out);
  sct_borrowed_free(&unmixed);
  sct_groups_free(&groups);
  return true;
}

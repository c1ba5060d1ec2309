/* The state of a job in words. */
#include "formats/snapshot/job.h"

#include "analysis/efficiency/throughput.h"
#include "base/text.h"
#include "formats/text/document.h"

#include <math.h>
#include <string.h>

static char *whereabouts(const struct sct_position_group *group) {
  if (!group->inside && !group->in_mpi)
    return sct_copy(group->occasion == SCT_ON_END ? "" : " in no timer");
  struct sct_label shortest = sct_duration(group->shortest), longest = sct_duration(group->longest);
  bool alike = strcmp(shortest.text, longest.text) == 0;
  return sct_format(" in %s for %s%s%s%s%s%s", group->inside ? group->inside : "an MPI call",
                    shortest.text, alike ? "" : " to ", alike ? "" : longest.text,
                    group->within ? ", within " : "", group->within ? group->within : "",
                    group->inside && group->in_mpi ? ", in an MPI call" : "");
}

static char *group_text(const struct sct_position_group *group) {
  static const char *const occasions[SCT_OCCASIONS] = {[SCT_ON_TIME] = "",
                                                       [SCT_ON_END] = " ended",
                                                       [SCT_ON_SIGTERM] = " got SIGTERM",
                                                       [SCT_ON_SIGINT] = " got SIGINT",
                                                       [SCT_ON_SIGXCPU] = " got SIGXCPU",
                                                       [SCT_ON_SIGABRT] = " got SIGABRT",
                                                       [SCT_ON_SIGSEGV] = " got SIGSEGV",
                                                       [SCT_ON_SIGBUS] = " got SIGBUS",
                                                       [SCT_ON_SIGFPE] = " got SIGFPE",
                                                       [SCT_ON_SIGILL] = " got SIGILL",
                                                       [SCT_ON_MPI_ABORT] = " aborted the job"};
  const char *occasion = occasions[group->occasion];
  char *where = whereabouts(group);
  char *list = sct_ranks_text(&group->ranks, SCT_FEW_RANGES);
  int count = sct_set_size(&group->ranks);
  char *text =
      count == 1 ? sct_format("%s%s%s", list, occasion, where)
                 : sct_format("%s ranks%s%s (%s)", sct_grouped(count).text, occasion, where, list);
  free(where);
  free(list);
  return text;
}

char *sct_group_line(const struct sct_job_state *state, size_t line, size_t lines) {
  size_t count = state->groups.count, gap = lines / 2;
  if (line >= count || line >= lines) return NULL;
  if (count <= lines || line < gap) return group_text(&state->groups.at[line]);
  size_t left_out = count - lines + 1, ranks = 0;
  if (line > gap) return group_text(&state->groups.at[line + left_out - 1]);
  for (size_t i = gap; i < gap + left_out; i++)
    ranks += (size_t)sct_set_size(&state->groups.at[i].ranks);
  return sct_format("%s ranks in %s other places", sct_grouped((double)ranks).text,
                    sct_grouped((double)left_out).text);
}

static bool has_ended(const struct sct_job_state *state) {
  SCT_EACH (heard, state->heard)
    if (!heard->ended) return false;
  return true;
}

static void print_heading(struct sct_document *document, const struct sct_job_state *state,
                          const char *job, double now) {
  bool silent = sct_is_overdue(state->newest, state->interval, now);
  sct_document_paragraph(
      document, "%s, job %s: %s of %s rank%s, %s into the run. The newest snapshot is %s old%s.",
      state->program ? basename(state->program) : "?", job,
      sct_grouped((double)state->heard.count).text, sct_grouped(state->size).text,
      state->size == 1 ? "" : "s", sct_duration(fmax(0, state->newest - state->began)).text,
      sct_duration(fmax(0, now - state->newest)).text,
      has_ended(state) ? "; the job has ended"
      : silent         ? " and stale: the job was killed or suspended, or cannot write"
                       : "");
}

static void print_hot_spots(struct sct_document *document, const struct sct_job_state *state,
                            size_t most) {
  double ranks = (double)state->heard.count;
  if (!state->hot_spots.count) return;
  sct_document_paragraph(document, "Where the last %s went (%s the timers inside):",
                         sct_duration(state->window_sum / ranks).text,
                         state->nested ? "without" : "with");
  document->columns = "lrrrrr";
  sct_document_cells(document, "timer", "mean", "most", "on rank", "ranks", "calls/s", NULL);
  for (size_t i = 0; i < state->hot_spots.count && i < most; i++) {
    const struct sct_hot_spot *spot = &state->hot_spots.at[i];
    sct_document_cells(document, spot->name, sct_percent(spot->share.sum / ranks).text,
                       sct_percent(spot->share.max).text, NULL);
    sct_document_cell(document, "%d", spot->share.max_rank);
    sct_document_cells(document, sct_grouped(spot->share.count).text,
                       sct_quantity(spot->calls_per_second / spot->share.count, "").text, NULL);
  }
  sct_document_end_table(document);
}

static void print_throughput(struct sct_document *document, const struct sct_job_state *state) {
  SCT_EACH (throughput, state->throughputs) {
    char *text = sct_throughput_text(throughput);
    sct_document_paragraph(document, "Throughput up to step %s: %s.",
                           sct_grouped((double)throughput->steps).text, text);
    free(text);
  }
}

void sct_print_screen(FILE *out, const struct sct_snapshot_job *job, double now, size_t groups,
                      size_t hot_spots) {
  struct sct_document document = {.out = out};
  print_heading(&document, &job->state, job->name, now);
  print_throughput(&document, &job->state);
  for (char *const *remark = job->remarks; *remark; remark++)
    sct_document_paragraph(&document, "%s", *remark);
  fputc('\n', out);
  char *text;
  for (size_t line = 0; (text = sct_group_line(&job->state, line, groups)); line++) {
    sct_text_print(out, text, 0);
    fputc('\n', out);
    free(text);
  }
  print_hot_spots(&document, &job->state, hot_spots);
}

/* Merges a job's snapshots into a profile. */
#include "base/text.h"
#include "formats/snapshot/job.h"
#include "formats/table.h"
#include "profile/merge.h"
#include "profile/ranks.h"

enum { GROUPS_NOTED = 9 };
static const double NOTABLE_SKEW = 0.001; /* of the run */

static void adopt(const struct sct_snapshot *snapshot, void *data) {
  struct sct_stored *stored = data;
  struct sct_profile *profile = &stored->profile;
  if (!stored->processes.count) profile->choices = snapshot->profile.choices;
  sct_merge_facts(profile, &snapshot->profile);
  struct sct_process *process = SCT_PUSH(stored->processes);
  sct_process_copy(profile, process, &snapshot->profile, &snapshot->process,
                   (struct sct_copy){SCT_ALL_CONTEXTS, true});
  /* A rank that had yet to learn its default communicator took it for the whole job. */
  SCT_EACH (membership, process->memberships) {
    int *size = &profile->contexts.at[membership->context].size;
    if (membership->rank >= *size) *size = membership->rank + 1;
  }
}

static void note(struct sct_profile *profile, char *text) {
  sct_profile_note(profile, text);
  free(text);
}

static void add_notes(struct sct_profile *profile, const struct sct_snapshot_job *job) {
  const struct sct_job_state *state = &job->state;
  bool events = false;
  SCT_EACH (metric, profile->metrics) events |= metric->origin == SCT_FROM_EVENT;
  note(profile,
       sct_format(
           "Job %s was last saved at %s. Running timers count up to their rank's snapshot%s.",
           profile->run.job ? profile->run.job : job->name, sct_local_time(state->newest).text,
           events ? ", but their events only up to the last start or stop" : ""));
  if (state->newest - state->oldest > NOTABLE_SKEW * profile->run.elapsed)
    note(profile, sct_format("The ranks' snapshots lie up to %s apart. That much of any imbalance "
                             "or loss may come from this alone.",
                             sct_duration(state->newest - state->oldest).text));
  for (char *const *remark = job->remarks; *remark; remark++) sct_profile_note(profile, *remark);
  char *text;
  for (size_t line = 0; (text = sct_group_line(state, line, GROUPS_NOTED)); line++) {
    note(profile, sct_format("Last seen: %s.", text));
    free(text);
  }
}

char *sct_read_snapshots(struct sct_stored *stored, const char *folder, const char *wanted,
                         FILE *warnings) {
  struct sct_snapshot_job job = {
      .folder = folder, .wanted = wanted, .show_progress = true, .visit = adopt, .data = stored};
  char *failure = sct_snapshot_job_read(&job);
  /* Only now is the interval known that all series must have. */
  SCT_EACH (process, stored->processes) sct_fold_process(&stored->profile, process);
  stored->profile.run.complete = false;
  if (!failure) add_notes(&stored->profile, &job);
  for (char **remark = job.remarks; warnings && !failure && *remark; remark++) {
    fprintf(warnings, "sct: %s: ", folder);
    sct_text_print(warnings, *remark, 0);
    fputc('\n', warnings);
  }
  sct_snapshot_job_free(&job);
  return failure;
}

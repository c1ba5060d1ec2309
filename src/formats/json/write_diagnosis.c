/* The diagnosis and the groups of ranks, for scripts. Readers work both out again. */
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/diagnosis/groups.h"
#include "formats/json/write_parts.h"

static void write_ranks(struct sct_json *json, const sct_number_set *ranks) {
  sct_json_open(json, "ranks", '[');
  SCT_EACH (run, *ranks)
    for (int rank = run->first; rank <= run->last; rank++) sct_json_integer(json, NULL, rank);
  sct_json_close(json, ']');
}

void sct_json_diagnosis(struct sct_json *json, const struct sct_profile *profile) {
  if (profile->run.narrowed) return;
  sct_diagnosis diagnosis = sct_diagnose(profile);
  sct_json_open(json, "diagnosis", '[');
  SCT_EACH (loss, diagnosis) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "cause", sct_cause_words[loss->cause].key);
    if (loss->path >= 0) {
      sct_json_path(json, profile, loss->path);
    } else {
      sct_json_string(json, "context", NULL);
      sct_json_string(json, "path", NULL);
    }
    write_ranks(json, &loss->ranks);
    sct_json_string(json, "place", loss->place);
    sct_json_number(json, "seconds", loss->seconds);
    sct_json_string(json, "text", loss->text);
    sct_json_string(json, "advice", loss->advice);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  sct_diagnosis_free(&diagnosis);
}

void sct_json_groups(struct sct_json *json, const struct sct_profile *profile) {
  if (profile->run.narrowed) return;
  sct_groups groups = sct_groups_of(profile);
  sct_json_open(json, "groups", '[');
  SCT_EACH (group, groups) {
    const struct sct_rank_kind *sum = &group->sum;
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "title", group->title);
    sct_json_string(json, "program", sum->program);
    /* As ranges, so that the reduced profile of a large job stays small. */
    sct_json_open(json, "rank_ranges", '[');
    SCT_EACH (run, sum->ranks) {
      sct_json_open(json, NULL, '[');
      sct_json_integer(json, NULL, run->first);
      sct_json_integer(json, NULL, run->last);
      sct_json_close(json, ']');
    }
    sct_json_close(json, ']');
    sct_json_spread(json, "time", &sum->time);
    sct_json_number(json, "load_balance", group->balance);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  sct_groups_free(&groups);
}

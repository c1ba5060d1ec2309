/* What the analysis makes of a profile, for scripts. Readers work it out again. */
#include "analysis/efficiency/breakdown.h"
#include "formats/json/write_parts.h"

static void write_ranks(struct sct_json *json, const char *key, const sct_number_set *ranks) {
  sct_json_open(json, key, '[');
  SCT_EACH (run, *ranks)
    for (int rank = run->first; rank <= run->last; rank++) sct_json_integer(json, NULL, rank);
  sct_json_close(json, ']');
}

/* So that the reduced profile of a large job stays small. */
static void write_ranges(struct sct_json *json, const char *key, const sct_number_set *ranks) {
  sct_json_open(json, key, '[');
  SCT_EACH (run, *ranks) {
    sct_json_open(json, NULL, '[');
    sct_json_integer(json, NULL, run->first);
    sct_json_integer(json, NULL, run->last);
    sct_json_close(json, ']');
  }
  sct_json_close(json, ']');
}

static void write_loss(struct sct_json *json, const struct sct_profile *profile, const char *cause,
                       const struct sct_loss *loss) {
  sct_json_string(json, "cause", cause);
  if (loss->path >= 0) {
    sct_json_path(json, profile, loss->path);
  } else {
    sct_json_string(json, "context", NULL);
    sct_json_string(json, "path", NULL);
  }
  write_ranks(json, "ranks", &loss->ranks);
  sct_json_string(json, "place", loss->place);
  sct_json_number(json, "seconds", loss->seconds);
  if (loss->delay) {
    sct_json_number(json, "uncertainty", loss->uncertainty);
    write_ranges(json, "waiting_ranges", &loss->waiting_ranks);
  }
  sct_json_string(json, "text", loss->text);
  sct_json_string(json, "advice", loss->advice);
}

/* It has the members of a loss, also where work leads it. */
static void write_verdict(struct sct_json *json, const struct sct_profile *profile,
                          const struct sct_diagnosis *diagnosis) {
  const struct sct_verdict *verdict = &diagnosis->verdict;
  const struct sct_work *work = &diagnosis->work;
  struct sct_loss of_work = {.path = work->path,
                             .seconds = work->seconds,
                             .text = work->text,
                             .place = work->place,
                             .advice = work->advice};
  struct sct_loss leading = verdict->loss ? *verdict->loss : of_work;
  leading.text = verdict->text;
  sct_json_open(json, "verdict", '{');
  write_loss(json, profile, verdict->loss ? sct_cause_words[leading.cause].key : "work", &leading);
  sct_json_open(json, "work", '{');
  write_loss(json, profile, "work", &of_work);
  sct_json_close(json, '}');
  sct_json_close(json, '}');
}

static void write_breakdown(struct sct_json *json, const struct sct_profile *profile) {
  struct sct_breakdown breakdown = sct_breakdown_of(profile);
  if (!breakdown.whole) return;
  sct_json_open(json, "breakdown", '{');
  for (int use = 0; use < SCT_TIME_USES; use++)
    sct_json_number(json, sct_time_use_names[use].key, breakdown.seconds[use] / breakdown.whole);
  sct_json_close(json, '}');
}

static void write_groups(struct sct_json *json, const sct_groups *groups) {
  SCT_JSON_EACH(json, "groups", group, *groups) {
    const struct sct_rank_class *sum = &group->sum;
    sct_json_string(json, "title", group->title);
    sct_json_string(json, "program", sum->program);
    write_ranges(json, "rank_ranges", &sum->ranks);
    sct_json_spread(json, "time", &sum->time);
    sct_json_number(json, "load_balance", group->balance);
  }
}

void sct_json_diagnosis(struct sct_json *json, const struct sct_profile *profile,
                        const struct sct_diagnosis *diagnosis) {
  if (profile->run.narrowed) return;
  write_verdict(json, profile, diagnosis);
  write_breakdown(json, profile);
  SCT_JSON_EACH(json, "diagnosis", loss, diagnosis->losses) {
    write_loss(json, profile, sct_cause_words[loss->cause].key, loss);
  }
  write_groups(json, &diagnosis->groups);
}

void sct_json_findings(struct sct_json *json, const struct sct_profile *profile,
                       const struct sct_findings *findings) {
  static const char *const methods[] = {[SCT_BY_RANKS] = "ranks", [SCT_BY_BASELINE] = "baseline"};
  static const char *const causes[] = {
      [SCT_CAUSE_WAITING] = "waiting", [SCT_CAUSE_SMALL_MESSAGES] = "small messages"};
  SCT_JSON_EACH(json, "findings", finding, findings->list) {
    sct_json_path(json, profile, finding->path);
    sct_json_string(json, "operation", finding->operation->name);
    sct_json_number(json, "excess", finding->excess);
    sct_json_number(json, "share", finding->share);
    sct_json_string(json, "cause", causes[finding->cause]);
    sct_json_string(json, "method", methods[finding->method]);
    write_ranks(json, "waiting_ranks", &finding->waiting.set);
    write_ranks(json, "awaited_ranks", &finding->awaited.set);
    sct_json_string(json, "text", finding->text);
  }
  sct_json_string(json, "findings_method", findings->judged ? methods[findings->method] : NULL);
  SCT_JSON_ARRAY(json, "findings_warnings", sct_json_string, warning, findings->warnings, *warning);
}

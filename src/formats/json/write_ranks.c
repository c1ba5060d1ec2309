/* The JSON profile's detail of each rank. */
#include "formats/json/write_parts.h"

#include <math.h>

struct writing {
  struct sct_json *json;
  const struct sct_profile *profile;
};

static void write_per_call(const struct writing *to, const sct_values *values) {
  bool any = false;
  SCT_EACH (value, *values) {
    const struct sct_metric *metric = sct_metric_of(to->profile, value->metric);
    if (!sct_is_counter(metric)) continue;
    if (!any) sct_json_open(to->json, "per_call", '{');
    any = true;
    sct_json_record(to->json, metric->name, sct_value_fields, value);
  }
  if (any) sct_json_close(to->json, '}');
}

/* A time that is absent was 0, but a count was not measured. */
static void write_spent(struct sct_json *json, const sct_values *values) {
  sct_json_open(json, "spent", '{');
  for (int i = 0; i < SCT_SPENT_METRICS; i++)
    sct_json_number(json, sct_spent_keys[i],
                    sct_amount_or(values, i, *sct_built_in_metrics[i].unit ? 0 : NAN));
  sct_json_close(json, '}');
}

static void write_row(const struct writing *to, const struct sct_row *row, int rank) {
  struct sct_json *json = to->json;
  sct_json_open(json, NULL, '{');
  sct_json_path(json, to->profile, row->path);
  sct_json_integer(json, "rank", rank);
  sct_json_fields(json, sct_row_fields, row);
  sct_json_counters(json, to->profile, &row->values);
  write_per_call(to, &row->values);
  if (sct_values_find(&row->values, SCT_MPI_TIME)) write_spent(json, &row->values);
  sct_json_metrics(json, to->profile, &row->values, SCT_SPENT_METRICS, false);
  sct_json_close(json, '}');
}

static void write_rows(const struct sct_process *process, void *data) {
  SCT_EACH (row, process->rows) write_row(data, row, process->rank);
}

static void write_process(const struct sct_process *process, void *data) {
  const struct writing *to = data;
  struct sct_json *json = to->json;
  sct_json_open(json, NULL, '{');
  sct_json_fields(json, sct_process_fields, process);
  sct_json_metrics(json, to->profile, &process->values, 0, false);
  SCT_JSON_ARRAY(json, "timers", sct_json_string, name, process->timers, *name);
  SCT_JSON_EACH(json, "contexts", membership, process->memberships) {
    sct_json_context(json, to->profile, membership->context);
    sct_json_integer(json, "rank", membership->rank);
  }
  sct_json_open(json, "shares", '[');
  SCT_EACH (row, process->worker_rows) write_row(to, row, process->rank);
  sct_json_close(json, ']');
  SCT_JSON_EACH(json, "operations", row, process->operations) {
    sct_json_path(json, to->profile, row->path);
    sct_json_fields(json, sct_operation_row_fields, row);
  }
  sct_json_close(json, '}');
}

static bool write_list(struct sct_json *json, const struct sct_view *view, const char *key,
                       sct_visitor *write) {
  sct_json_open(json, key, '[');
  bool good =
      sct_each_process(view, SCT_ALL_CONTEXTS, write, &(struct writing){json, view->profile});
  sct_json_close(json, ']');
  return good;
}

bool sct_json_ranks(struct sct_json *json, const struct sct_view *view) {
  return write_list(json, view, "processes", write_process) &&
         write_list(json, view, "rows", write_rows);
}

/* The JSON profile's sums over ranks. */
#include "formats/json/input.h"

#include <math.h>

static void read_stacks(struct sct_input *input, const json_t *timer, struct sct_path *path) {
  const json_t *object;
  sct_frames frames = {0};
  EACH_ITEM (object, input, timer, "stacks", JSON_OBJECT) {
    struct sct_frame *frame = SCT_PUSH(frames);
    frame->time.all.count = path->time.count;
    sct_input_fields(input, object, sct_frame_fields, frame);
    if (frame->parent >= frame - frames.at)
      sct_input_refuse(input, "a frame of \"stacks\" must come after its \"parent\"");
  }
  sct_frames_merge(&path->frames, &frames);
  free(frames.at);
}

static void read_delays(struct sct_input *input, const json_t *timer, struct sct_path *path) {
  const json_t *object;
  if (json_array_size(json_object_get(timer, "delays")) > SCT_MOST_DELAYS)
    sct_input_refuse(input, "a timer may have %d \"delays\"", SCT_MOST_DELAYS);
  EACH_ITEM (object, input, timer, "delays", JSON_OBJECT) {
    struct sct_delay delay = {0};
    sct_input_fields(input, object, sct_delay_fields, &delay);
    sct_delays_take(&path->delays, &delay);
  }
}

static void read_detail(struct sct_input *input, const json_t *object, struct sct_detail *detail,
                        int ranks) {
  const struct sct_detail_keys *keys = &sct_detail_keys[detail->kind];
  sct_input_need(input, object, keys->name, JSON_STRING);
  bool named = !json_is_false(sct_input_get(input, object, "named", JSON_TRUE));
  detail->rest = json_is_true(sct_input_get(input, object, "others", JSON_TRUE));
  detail->code = sct_input_code(input, object, named ? keys->name : NULL);
  /* A script that gives no samples vouches for the function. */
  detail->calls = detail->kind == SCT_FUNCTION && !json_object_get(object, keys->calls)
                      ? SCT_LEAST_SAMPLES
                      : sct_input_count(input, object, keys->calls);
  detail->bytes = fmax(sct_input_real(input, object, "bytes"), 0);
  detail->time.all.count = ranks;
  sct_input_fields(input, object, sct_detail_fields, detail);
  if (!detail->time.most.count)
    detail->time.most = sct_ranking_of(detail->time.all.max, detail->time.all.max_rank).most;
  detail->pop_inputs =
      sct_input_pop_inputs(input, sct_input_get(input, object, "efficiency", JSON_OBJECT));
}

static void read_details(struct sct_input *input, const json_t *owner, struct sct_path *path,
                         int kind, const char *operation) {
  const json_t *object;
  EACH_ITEM (object, input, owner, sct_detail_keys[kind].list, JSON_OBJECT) {
    struct sct_detail *detail = SCT_PUSH(path->details);
    *detail = (struct sct_detail){.kind = kind, .operation = operation};
    read_detail(input, object, detail, path->time.count);
  }
}

static void read_operation(struct sct_input *input, const json_t *object, int path) {
  struct sct_profile *profile = &input->stored->profile;
  struct sct_operation own = {.role = "function", .time.count = profile->paths.at[path].time.count};
  sct_input_fields(input, object, sct_operation_fields, &own);
  if (input->error) return;
  own.most.count = own.least.count =
      own.most.count < own.least.count ? own.most.count : own.least.count;
  struct sct_operation *operation =
      sct_profile_operation(profile, path, own.name, own.role,
                            own.runtime ? own.runtime : sct_runtime_by_prefix(own.name));
  if (operation->time.count)
    sct_input_refuse(input, "\"%.80s\" is listed twice in this timer", own.name);
  sct_operation_add(operation, &own);
  read_details(input, object, &profile->paths.at[path], SCT_CALL_SITE, operation->name);
  const json_t *item;
  EACH_ITEM (item, input, object, "bins", JSON_OBJECT) {
    struct sct_bin bin = {0};
    sct_input_fields(input, item, sct_bin_fields, &bin);
    sct_operation_add_bin(operation, &bin);
  }
  if (operation->bins.count) return;
  operation->calls = own.calls;
  operation->bytes = own.bytes;
}

static void read_timer(struct sct_input *input, const json_t *object, void *unused) {
  (void)unused;
  struct sct_profile *profile = &input->stored->profile;
  int index = sct_input_path(input, object);
  struct sct_path *path = &profile->paths.at[index];
  if (path->time.count)
    sct_input_refuse(input, "\"%.80s\" is listed twice with this context and path", path->name);
  path->time.count = profile->run.ranks;
  path->first_rank = 0;
  path->self = path->thread_time = path->even_time = NAN;
  sct_input_fields(input, object, sct_path_fields, path);
  path->time =
      sct_input_spread(input, sct_input_need(input, object, "time", JSON_OBJECT), path->time.count);
  sct_input_check_spread(input, "time", &path->time);
  if (path->time.min < 0 || path->time.max < 0 || path->time.sum < 0)
    sct_input_refuse(input, "\"time\" cannot be negative");
  if (isnan(path->even_time)) path->even_time = path->time.sum;
  sct_input_values(input, object, &path->values);
  sct_input_history(input, object, path);
  const json_t *efficiency = sct_input_get(input, object, "efficiency", JSON_OBJECT);
  const json_t *inputs = sct_input_get(input, efficiency, "inputs", JSON_OBJECT), *operation;
  path->pop_inputs = sct_input_pop_inputs(input, efficiency);
  if (inputs && isnan(path->pop_inputs.elapsed)) path->pop_inputs.elapsed = path->time.max;
  if (inputs && !json_object_get(inputs, "busiest_rank"))
    path->pop_inputs.busiest_rank = path->time.max_rank;
  /* With several threads, the time in which the counters ran is unknown. */
  if (isnan(path->thread_time) && profile->run.threads == 1) path->thread_time = path->time.sum;
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++)
    if (kind != SCT_CALL_SITE) read_details(input, object, path, kind, NULL);
  read_stacks(input, object, path);
  read_delays(input, object, path);
  EACH_ITEM (operation, input, object, "operations", JSON_OBJECT)
    read_operation(input, operation, index);
}

void sct_input_timers(struct sct_input *input) {
  struct sct_profile *profile = &input->stored->profile;
  sct_input_each(input, "timers", read_timer, NULL);
  sct_profile_trim_frames(profile);
  double *in_children = sct_alloc(profile->paths.count, sizeof *in_children);
  SCT_EACH (path, profile->paths)
    if (path->parent >= 0) in_children[path->parent] += path->time.sum;
  SCT_EACH (path, profile->paths)
    if (isnan(path->self))
      path->self = fmax(0, path->time.sum - in_children[path - profile->paths.at]);
  free(in_children);
}

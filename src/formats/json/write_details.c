/* A timer's functions, call sites, regions, kernels, libraries and call stacks. */
#include "formats/json/write_parts.h"

#include <string.h>

static void write_object(struct sct_json *json, const struct sct_code *code) {
  sct_json_string(json, "object", code->object);
  if (code->object) sct_json_integer(json, "offset", (int64_t)code->offset);
  sct_json_string(json, "file", code->file);
  if (code->line)
    sct_json_integer(json, "line", code->line);
  else
    sct_json_string(json, "line", NULL);
  if (code->unit) sct_json_string(json, "unit", code->unit);
}

static void write_place(struct sct_json *json, const struct sct_detail *detail) {
  char *label = sct_detail_label(detail, false);
  sct_json_string(json, sct_detail_keys[detail->kind].name, label);
  free(label);
  if (!detail->code.name) sct_json_boolean(json, "named", false);
  if (detail->rest) sct_json_boolean(json, "others", true);
  if (detail->kind != SCT_KERNEL) write_object(json, &detail->code);
}

static void write_detail(struct sct_json *json, const struct sct_detail *detail) {
  sct_json_open(json, NULL, '{');
  write_place(json, detail);
  sct_json_integer(json, sct_detail_keys[detail->kind].calls, (int64_t)detail->calls);
  if (detail->kind == SCT_CALL_SITE) sct_json_number(json, "bytes", detail->bytes);
  sct_json_fields(json, sct_detail_fields, detail);
  if (detail->pop_inputs.cpus) {
    struct sct_efficiency efficiency = sct_efficiency_of_region(detail);
    sct_json_efficiency(json, &efficiency, &detail->pop_inputs);
  }
  sct_json_close(json, '}');
}

void sct_json_details(struct sct_json *json, const struct sct_path *path, enum sct_detail_kind kind,
                      const char *operation) {
  sct_details details = sct_details_of_kind(&path->details, kind, SCT_BY_LINE);
  bool any = false;
  SCT_EACH (detail, details) {
    if (operation && (!detail->operation || strcmp(detail->operation, operation) != 0)) continue;
    if (!any) sct_json_open(json, sct_detail_keys[kind].list, '[');
    any = true;
    write_detail(json, detail);
  }
  if (any) sct_json_close(json, ']');
  free(details.at);
}

static void write_code(struct sct_json *json, const struct sct_code *code) {
  if (code->name) sct_json_string(json, "name", code->name);
  if (code->object) write_object(json, code);
}

void sct_json_stacks(struct sct_json *json, const struct sct_path *path) {
  if (!path->frames.count) return;
  sct_json_open(json, "stacks", '[');
  SCT_EACH (frame, path->frames) {
    sct_json_open(json, NULL, '{');
    write_code(json, &frame->code);
    sct_json_fields(json, sct_frame_fields, frame);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

void sct_json_delays(struct sct_json *json, const struct sct_path *path) {
  if (!path->delays.count) return;
  sct_json_open(json, "delays", '[');
  SCT_EACH (delay, path->delays) {
    sct_json_open(json, NULL, '{');
    write_code(json, &delay->code);
    sct_json_fields(json, sct_delay_fields, delay);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

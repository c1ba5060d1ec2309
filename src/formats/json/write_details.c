/* A timer's functions, call sites, regions, kernels and libraries. */
#include "formats/json/write_parts.h"

#include <string.h>

static void write_detail(struct sct_json *json, const struct sct_detail *detail) {
  sct_json_open(json, NULL, '{');
  char *label = sct_detail_label(detail, false);
  sct_json_string(json, sct_detail_keys[detail->kind].name, label);
  free(label);
  if (!detail->code.name) sct_json_boolean(json, "named", false);
  if (detail->rest) sct_json_boolean(json, "others", true);
  if (detail->kind != SCT_KERNEL) sct_json_place(json, &detail->code);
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

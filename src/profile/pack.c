#include "profile/pack.h"

#include "profile/fields.h"

#include <math.h>

struct packer {
  sct_bytes *out;
  bool with_sums;
};

static bool is_packed(const struct packer *packer, const struct sct_field *field) {
  return field->flags & SCT_PACKED && (packer->with_sums || !(field->flags & SCT_OF_RANKS));
}

/* NOLINTBEGIN(misc-no-recursion): the tables nest a few levels deep. */
static void describe(struct packer *packer, const struct sct_field *fields) {
  for (const struct sct_field *field = fields; field->key; field++) {
    if (!is_packed(packer, field)) continue;
    sct_encode_text(packer->out, field->key);
    sct_encode_count(packer->out, field->type);
    if (field->type == SCT_FIELD_STRUCTS) describe(packer, field->fields);
  }
  sct_encode_count(packer->out, 0);
}

static void put_real(struct packer *packer, double real) {
  enum sct_real_tag tag = isnan(real)                   ? SCT_NOT_MEASURED
                          : real == 0 && !signbit(real) ? SCT_ZERO
                                                        : SCT_EIGHT_BYTES;
  sct_encode_count(packer->out, tag);
  if (tag == SCT_EIGHT_BYTES) sct_encode_real(packer->out, real);
}

static void put_struct(struct packer *packer, const struct sct_field *fields, const void *object);

static void put_structs(struct packer *packer, const struct sct_field *field, const void *object) {
  struct sct_structs structs = sct_structs_in_use(field, object);
  sct_encode_count(packer->out, structs.count);
  for (size_t i = 0; i < structs.count; i++)
    put_struct(packer, field->fields, structs.at + i * field->size);
}

static void put_struct(struct packer *packer, const struct sct_field *fields, const void *object) {
  for (const struct sct_field *field = fields; field->key; field++) {
    if (!is_packed(packer, field)) continue;
    void *value = (char *)object + field->offset;
    switch (field->type) {
    case SCT_FIELD_REAL:
      put_real(packer, *(double *)value);
      break;
    case SCT_FIELD_INT:
      sct_encode_int(packer->out, *(int *)value);
      break;
    case SCT_FIELD_COUNT:
      sct_encode_count(packer->out, *(uint64_t *)value);
      break;
    case SCT_FIELD_FLAG:
      sct_encode_int(packer->out, *(bool *)value);
      break;
    case SCT_FIELD_TEXT:
      sct_encode_text(packer->out, *(const char **)value);
      break;
    case SCT_FIELD_STRUCTS:
      put_structs(packer, field, object);
      break;
    }
  }
}
/* NOLINTEND(misc-no-recursion) */

static void put_described(struct packer *packer, const struct sct_field *fields,
                          const void *object) {
  describe(packer, fields);
  put_struct(packer, fields, object);
}

/* The built-in ones too, since another release may number them otherwise. */
static void put_metrics(struct packer *packer, const sct_metrics *metrics) {
  describe(packer, sct_metric_fields);
  sct_encode_count(packer->out, (uint64_t)sct_metric_count(metrics));
  for (int i = 0; i < sct_metric_count(metrics); i++)
    put_struct(packer, sct_metric_fields, sct_metric_at(metrics, i));
}

void sct_pack(sct_bytes *out, const struct sct_profile *profile,
              const struct sct_process *process) {
  struct packer packer = {out, .with_sums = !process};
  put_metrics(&packer, &profile->metrics);
  put_described(&packer, sct_profile_fields, profile);
  if (process) put_described(&packer, sct_process_fields, process);
}

void sct_pack_snapshot(sct_bytes *out, const struct sct_snapshot *snapshot) {
  struct packer packer = {out, .with_sums = false};
  put_metrics(&packer, &snapshot->profile.metrics);
  put_described(&packer, sct_snapshot_fields, snapshot);
}

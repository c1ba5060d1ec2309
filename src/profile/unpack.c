#include "profile/pack.h"

#include "profile/fields.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { DEEPEST = 12, MOST_COLUMNS = 512 };

/* A field as the bytes describe it. Those of a struct follow it, up to `end`. */
struct column {
  enum sct_field_type type;
  const struct sct_field *field; /* NULL if this release has none of that key and type */
  size_t end;
};

struct unpacker {
  struct sct_decoder bytes;
  struct sct_profile *profile;
  struct column columns[MOST_COLUMNS];
  size_t column_count;
  SCT_ARRAY(int) metrics; /* from the numbers in the bytes to ours */
};

static const struct sct_field *find_field(const struct sct_field *fields, const char *key,
                                          uint64_t type) {
  for (const struct sct_field *field = fields; field && field->key; field++)
    if (field->flags & SCT_PACKED && field->type == type && strcmp(field->key, key) == 0)
      return field;
  return NULL;
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it. */
static void take_description(struct unpacker *from, const struct sct_field *fields, int depth) {
  size_t first = from->column_count;
  for (const char *key; (key = sct_decode_text(&from->bytes));) {
    uint64_t type = sct_decode_count(&from->bytes);
    from->bytes.failed |=
        type > SCT_FIELD_STRUCTS || depth > DEEPEST || from->column_count == MOST_COLUMNS;
    if (from->bytes.failed) return;
    struct column *column = &from->columns[from->column_count++];
    *column =
        (struct column){.type = (enum sct_field_type)type, .field = find_field(fields, key, type)};
    if (type == SCT_FIELD_STRUCTS)
      take_description(from, column->field ? column->field->fields : NULL, depth + 1);
    column->end = from->column_count;
  }
  /* Every struct then takes a byte at least, so that the bytes bound the length of a list. */
  from->bytes.failed |= from->column_count == first;
}

static double take_real(struct unpacker *from) {
  uint64_t tag = sct_decode_count(&from->bytes);
  from->bytes.failed |= tag > SCT_EIGHT_BYTES;
  return tag == SCT_EIGHT_BYTES ? sct_decode_real(&from->bytes) : tag == SCT_ZERO ? 0 : NAN;
}

static int take_int(struct unpacker *from, const struct sct_field *field) {
  if (!field || field->reference != SCT_TO_METRIC)
    return sct_decode_int(&from->bytes, INT_MIN, INT_MAX);
  int metric = sct_decode_int(&from->bytes, 0, (int)from->metrics.count - 1);
  return from->bytes.failed ? 0 : from->metrics.at[metric];
}

static void take_struct(struct unpacker *from, size_t first, size_t end, void *object);

static void take_structs(struct unpacker *from, size_t column, const struct sct_field *field,
                         void *object) {
  size_t count = sct_decode_length(&from->bytes);
  for (size_t i = 0; i < count && !from->bytes.failed; i++) {
    void *element = NULL;
    if (field && !field->most) element = sct_structs_push(field, object);
    if (field && i < (size_t)field->most)
      element = sct_structs_of(field, object).at + i * field->size;
    take_struct(from, column + 1, from->columns[column].end, element);
    if (element && field->complete) field->complete(element);
  }
}

/* With a NULL `object` the values are skipped. */
static void take_struct(struct unpacker *from, size_t first, size_t end, void *object) {
  for (size_t i = first; i < end && !from->bytes.failed; i = from->columns[i].end) {
    const struct sct_field *field = object ? from->columns[i].field : NULL;
    union {
      double real;
      uint64_t count;
      const char *text;
    } skipped = {0};
    void *value = field ? (char *)object + field->offset : (void *)&skipped;
    switch (from->columns[i].type) {
    case SCT_FIELD_REAL:
      *(double *)value = take_real(from);
      break;
    case SCT_FIELD_INT:
      *(int *)value = take_int(from, field);
      break;
    case SCT_FIELD_COUNT:
      *(uint64_t *)value = sct_decode_count(&from->bytes);
      break;
    case SCT_FIELD_FLAG:
      *(bool *)value = sct_decode_int(&from->bytes, 0, 1);
      break;
    case SCT_FIELD_TEXT:
      *(const char **)value = sct_intern(from->profile, sct_decode_text(&from->bytes));
      break;
    case SCT_FIELD_STRUCTS:
      take_structs(from, i, field, object);
      break;
    }
  }
}

static bool is_int_sound(const struct sct_profile *profile, const struct sct_field *field,
                         int value) {
  if (field->reference == SCT_TO_CONTEXT && value >= (int)profile->contexts.count) return false;
  if (field->reference == SCT_TO_PATH && value >= (int)profile->paths.count) return false;
  return value >= field->least && value <= field->most;
}

/* Afterwards, so that it also covers the fields that the bytes lacked. */
static bool is_sound(const struct sct_profile *profile, const struct sct_field *fields,
                     const void *object) {
  for (const struct sct_field *field = fields; field->key; field++) {
    const void *value = (const char *)object + field->offset;
    if (!(field->flags & SCT_PACKED)) continue;
    if (field->type == SCT_FIELD_INT && !is_int_sound(profile, field, *(const int *)value))
      return false;
    if (field->flags & SCT_NOT_NULL && !*(const char *const *)value) return false;
    if (field->type != SCT_FIELD_STRUCTS) continue;
    struct sct_structs structs = sct_structs_of(field, object);
    for (size_t i = 0; i < structs.count; i++)
      if (!is_sound(profile, field->fields, structs.at + i * field->size)) return false;
  }
  return true;
}
/* NOLINTEND(misc-no-recursion) */

static void take_described(struct unpacker *from, const struct sct_field *fields, void *object) {
  from->column_count = 0;
  take_description(from, fields, 0);
  take_struct(from, 0, from->column_count, object);
  from->bytes.failed = from->bytes.failed || !is_sound(from->profile, fields, object);
}

static void take_metrics(struct unpacker *from) {
  take_description(from, sct_metric_fields, 0);
  for (size_t left = sct_decode_length(&from->bytes); left > 0 && !from->bytes.failed; left--) {
    struct sct_metric metric = {0};
    take_struct(from, 0, from->column_count, &metric);
    from->bytes.failed |= !is_sound(from->profile, sct_metric_fields, &metric);
    int own = from->bytes.failed ? 0 : sct_profile_metric(from->profile, &metric);
    *SCT_PUSH(from->metrics) = own;
  }
}

static struct unpacker *begin(const void *bytes, size_t size, struct sct_profile *profile) {
  struct unpacker *from = sct_alloc(1, sizeof *from);
  from->bytes = (struct sct_decoder){bytes, .end = (const unsigned char *)bytes + size};
  from->profile = profile;
  take_metrics(from);
  return from;
}

static bool rows_fit(const struct sct_process *process, const sct_rows *rows) {
  SCT_EACH (row, *rows)
    if (row->timer >= (int)process->timers.count || row->thread >= process->threads) return false;
  return true;
}

static bool finish(struct unpacker *from, struct sct_process *process) {
  struct sct_profile *profile = from->profile;
  bool whole = !from->bytes.failed && from->bytes.at == from->bytes.end;
  free(from->metrics.at);
  free(from);
  if (!whole || !sct_profile_build_index(profile)) return false;
  if (!process) return true;
  sct_process_sort(profile, process);
  return process->team <= process->threads && rows_fit(process, &process->rows) &&
         rows_fit(process, &process->worker_rows);
}

bool sct_unpack(const void *bytes, size_t size, struct sct_profile *profile,
                struct sct_process *process) {
  if (!size) return false;
  struct unpacker *from = begin(bytes, size, profile);
  take_described(from, sct_profile_fields, profile);
  if (process) take_described(from, sct_process_fields, process);
  return finish(from, process);
}

bool sct_unpack_snapshot(const void *bytes, size_t size, struct sct_snapshot *snapshot) {
  struct unpacker *from = begin(bytes, size, &snapshot->profile);
  take_described(from, sct_snapshot_fields, snapshot);
  return finish(from, &snapshot->process);
}

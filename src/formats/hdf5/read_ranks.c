/* Reads SCT 1.0's arrays, which hold a value per rank, thread and timer. */
#include "formats/hdf5/input.h"

#include "base/text.h"
#include "formats/hdf5/layout.h"

#include <math.h>
#include <string.h>

enum { TIME = -1 };
enum statistic { SUM, LEAST, MOST, STATISTICS };

/* The arrays of the time or of one counter, with the values of one rank. */
struct measure {
  int counter; /* or TIME */
  bool rate;
  struct sct_h5_array arrays[STATISTICS];
  double *values[STATISTICS]; /* NULL without that array */
};

struct context_arrays {
  int context;
  struct sct_h5_array names, calls;
  SCT_ARRAY(struct measure) measures; /* the time first */
};

struct reader {
  struct sct_h5_input *file;
  struct sct_stored *stored;
  struct sct_h5_value hosts;
  struct sct_map processes; /* by rank */
  struct sct_map paths;     /* by name and context */
};

static void index_paths(struct reader *reader) {
  struct sct_profile *profile = &reader->stored->profile;
  SCT_EACH (path, profile->paths) {
    if (!path->time.count) continue;
    int other = sct_map_get(&reader->paths, (uintptr_t)path->name, (uint64_t)path->context);
    if (other >= 0)
      sct_profile_note(profile, "This file sums each rank's figures over the callers of a timer; "
                                "views by rank show them under the hottest caller.");
    if (other < 0 || path->time.sum > profile->paths.at[other].time.sum)
      sct_map_put(&reader->paths, (uintptr_t)path->name, (uint64_t)path->context,
                  (int)(path - profile->paths.at));
  }
}

static struct sct_h5_array open_values(struct reader *reader, const struct context_arrays *context,
                                       hid_t group, const char *name, H5T_class_t kind) {
  struct sct_h5_array array = sct_h5_open_array(reader->file, group, name, kind, 3);
  hsize_t phases = context->calls.id ? context->calls.size[1] : array.size[1];
  if (array.size[0] != context->names.size[0] || array.size[1] != phases || !phases ||
      array.size[2] != context->names.size[1])
    sct_h5_refuse(reader->file, group, name, "differs in shape from the other arrays");
  return array;
}

static void open_measure(struct reader *reader, struct context_arrays *context, hid_t group,
                         const char *const names[STATISTICS]) {
  struct measure *measure = SCT_PUSH(context->measures);
  measure->counter = TIME;
  for (int i = SUM; i < STATISTICS; i++)
    if (i == SUM || sct_h5_has(group, names[i]))
      measure->arrays[i] = open_values(reader, context, group, names[i], H5T_FLOAT);
}

/* `name` without `ending`, to be freed; NULL if it ends otherwise. */
static char *without(const char *name, const char *ending) {
  size_t length = strlen(name), cut = strlen(ending);
  bool ends = length >= cut && strcmp(name + length - cut, ending) == 0;
  return ends ? sct_format("%.*s", (int)(length - cut), name) : NULL;
}

static bool is_extreme(hid_t group, const char *name) {
  char *base = without(name, " min");
  if (!base) base = without(name, " max");
  bool extreme = base && sct_h5_has(group, base);
  free(base);
  return extreme;
}

static void open_counter(struct reader *reader, struct context_arrays *context, hid_t group,
                         const char *name) {
  struct sct_profile *profile = &reader->stored->profile;
  char *least = sct_format("%s min", name), *most = sct_format("%s max", name);
  open_measure(reader, context, group, (const char *const[]){name, least, most});
  struct measure *measure = &context->measures.at[context->measures.count - 1];
  char *event = without(name, SCT_H5_RATE);
  char *given = sct_h5_read_attribute(reader->file, measure->arrays[SUM].id, SCT_H5_TRUE_NAME).text;
  measure->rate = event != NULL;
  measure->counter = sct_profile_counter(profile, given ? given : event ? event : name, true);
  if (event) profile->choices.events = SCT_EVENT_RATES;
  free(given);
  free(event);
  free(least);
  free(most);
}

static void open_arrays(struct reader *reader, struct context_arrays *context, hid_t group) {
  struct sct_h5_input *file = reader->file;
  context->names = sct_h5_open_array(file, group, SCT_H5_NAMES, H5T_STRING, 2);
  hid_t time = sct_h5_open_group(file, group, SCT_H5_TIME);
  if (time < 0) sct_h5_refuse(file, group, SCT_H5_TIME, "is missing");
  context->calls = open_values(reader, context, time, SCT_H5_CALLS, H5T_INTEGER);
  open_measure(reader, context, time, (const char *const[]){SCT_H5_SUM, SCT_H5_MIN, SCT_H5_MAX});
  H5Gclose(time);
  hid_t events = sct_h5_open_group(file, group, SCT_H5_EVENTS);
  struct sct_names names = sct_h5_members(file, events);
  SCT_EACH (name, names.texts)
    if (!file->error && !is_extreme(events, *name)) open_counter(reader, context, events, *name);
  sct_names_free(&names);
  H5Gclose(events);
  const hsize_t *size = context->calls.size;
  if (size[0] > (hsize_t)reader->stored->profile.run.ranks)
    sct_h5_refuse(file, group, "", "has more ranks than \"" SCT_H5_RANK_COUNT "\" says");
  if (size[1] > SCT_MAX_THREADS + 1 || size[2] > SCT_MAX_TIMERS + 1)
    sct_h5_refuse(file, group, "", "is past the limit of %d threads or %d timers", SCT_MAX_THREADS,
                  SCT_MAX_TIMERS);
}

static struct sct_process *process_of(struct reader *reader, int rank) {
  struct sct_stored *stored = reader->stored;
  int index = sct_map_get(&reader->processes, (uint64_t)rank, 0);
  if (index >= 0) return &stored->processes.at[index];
  sct_map_put(&reader->processes, (uint64_t)rank, 0, (int)stored->processes.count);
  struct sct_process *process = SCT_PUSH(stored->processes);
  *process = (struct sct_process){
      .rank = rank, .threads = 1, .team = 1, .elapsed = stored->profile.run.elapsed};
  if (reader->hosts.text && (size_t)rank < reader->hosts.count)
    process->host =
        sct_intern(&stored->profile, reader->hosts.text + (size_t)rank * reader->hosts.width);
  return process;
}

static double value_at(const struct measure *measure, enum statistic statistic, size_t position) {
  return measure->values[statistic] ? measure->values[statistic][position] : NAN;
}

static void fill_row(const sct_metrics *metrics, struct sct_row *row,
                     const struct context_arrays *context, size_t position) {
  SCT_EACH (measure, context->measures) {
    double sum = value_at(measure, SUM, position), least = value_at(measure, LEAST, position),
           most = value_at(measure, MOST, position);
    if (measure->counter == TIME)
      row->time = sum, row->min = least, row->max = most;
    else if (measure->rate && isfinite(sum))
      sct_values_add(metrics, &row->values,
                     &(struct sct_value){measure->counter, sum * row->time, NAN, NAN, least, most});
    else if (isfinite(sum))
      sct_values_add(metrics, &row->values,
                     &(struct sct_value){measure->counter, sum, least, most, NAN, NAN});
  }
}

static void add_rows(struct reader *reader, const struct context_arrays *context,
                     struct sct_process *process, const int64_t *calls, size_t column,
                     const char *name) {
  size_t phases = context->calls.size[1];
  for (size_t phase = 0; phase < phases; phase++) {
    size_t position = phase * context->calls.size[2] + column;
    double time = value_at(context->measures.at, SUM, position);
    if (!calls[position] && time == 0) continue;
    if (!(time >= 0 && time < 1e15))
      sct_h5_refuse(reader->file, context->measures.at->arrays[SUM].id, "",
                    "%g is not a time; the HDF5 file is damaged", time);
    int path = sct_map_get(&reader->paths, (uintptr_t)name, (uint64_t)context->context);
    if (path < 0) path = sct_profile_path(&reader->stored->profile, context->context, -1, name);
    bool created = column < process->timers.count && process->timers.at[column] == name;
    struct sct_row *row = SCT_PUSH(process->rows);
    /* SCT 1.0 counts in 32 bits, and lets them wrap. */
    *row = (struct sct_row){.path = path,
                            .timer = created ? (int)column : -1,
                            .thread = phase + 1 < phases ? (int)phase : SCT_SERIAL_PHASE,
                            .calls = calls[position] < 0 ? (uint32_t)calls[position]
                                                         : (uint64_t)calls[position]};
    fill_row(&reader->stored->profile.metrics, row, context, position);
  }
}

static void read_rank(struct reader *reader, struct context_arrays *context, int position,
                      int rank) {
  struct sct_h5_input *file = reader->file;
  struct sct_profile *profile = &reader->stored->profile;
  struct sct_process *process = process_of(reader, rank);
  bool first = !process->memberships.count;
  *SCT_PUSH(process->memberships) = (struct sct_membership){context->context, position};
  int threads = (int)context->calls.size[1] - 1;
  if (process->threads < threads) process->threads = threads;
  if (profile->run.threads < threads) profile->run.threads = threads;
  profile->run.threaded |= threads > 0;
  char *names = sct_h5_read(file, &context->names, H5T_C_S1, (hsize_t)position, 1);
  int64_t *calls = sct_h5_read(file, &context->calls, H5T_NATIVE_INT64, (hsize_t)position, 1);
  SCT_EACH (measure, context->measures)
    for (int i = SUM; i < STATISTICS; i++) {
      if (!measure->arrays[i].id) continue;
      free(measure->values[i]);
      measure->values[i] =
          sct_h5_read(file, &measure->arrays[i], H5T_NATIVE_DOUBLE, (hsize_t)position, 1);
    }
  for (size_t column = 0; column < context->names.size[1]; column++) {
    const char *text = names + column * (context->names.width + 1);
    const char *name = sct_intern(profile, *text ? text : "(unnamed)");
    if (first && *text && strcmp(text, SCT_PROGRAM_TIMER) != 0) *SCT_PUSH(process->timers) = name;
    if (strlen(name) > (size_t)profile->run.longest_name && *text)
      profile->run.longest_name = (int)fmax(profile->run.longest_name, sct_text_width(name));
    add_rows(reader, context, process, calls, column, name);
  }
  free(calls);
  free(names);
}

/* The rank in the whole job of each of the context's `count` ranks, or -1; to be freed. */
static int *read_members(struct reader *reader, hid_t group, size_t count) {
  struct sct_profile *profile = &reader->stored->profile;
  if (!sct_h5_has(group, SCT_H5_RANKS)) {
    int *ranks = sct_alloc(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) ranks[i] = (int)i;
    if (count < (size_t)profile->run.ranks)
      sct_profile_note(profile, "SCT 1.0 did not record which ranks a context ran on, so a context "
                                "on part of the job is shown on its first ranks and hosts.");
    return ranks;
  }
  struct sct_h5_array array = sct_h5_open_array(reader->file, group, SCT_H5_RANKS, H5T_INTEGER, 1);
  int *ranks = sct_h5_read(reader->file, &array, H5T_NATIVE_INT, 0, count);
  for (size_t i = 0; i < count && !reader->file->error; i++)
    if (ranks[i] >= profile->run.ranks)
      sct_h5_refuse(reader->file, array.id, "", "names rank %d, which the run lacks", ranks[i]);
  sct_h5_close_array(&array);
  return ranks;
}

static void read_context(struct reader *reader, const char *name) {
  struct sct_h5_input *file = reader->file;
  struct sct_profile *profile = &reader->stored->profile;
  hid_t group = sct_h5_open_group(file, file->id, name);
  char *given = sct_h5_read_attribute(file, group, SCT_H5_TRUE_NAME).text;
  int lowest = sct_h5_read_int(file, group, SCT_H5_LOWEST_RANK, 0, SCT_MAX_RANKS, 0);
  struct context_arrays context = {sct_profile_context(profile, given ? given : name, lowest),
                                   .names = {0}};
  open_arrays(reader, &context, group);
  size_t count = file->error ? 0 : context.calls.size[0];
  int *ranks = read_members(reader, group, count);
  profile->contexts.at[context.context].size = (int)count;
  profile->choices.callstats |= context.measures.at->arrays[LEAST].id != 0;
  for (size_t i = 0; i < count && !file->error; i++)
    if (ranks[i] >= 0) read_rank(reader, &context, (int)i, ranks[i]);
  SCT_EACH (measure, context.measures)
    for (int i = SUM; i < STATISTICS; i++) {
      sct_h5_close_array(&measure->arrays[i]);
      free(measure->values[i]);
    }
  sct_h5_close_array(&context.names);
  sct_h5_close_array(&context.calls);
  free(context.measures.at);
  free(ranks);
  free(given);
  H5Gclose(group);
}

struct found_context {
  const char *name;
  haddr_t offset;
};

static int order_contexts(const void *left, const void *right) {
  const struct found_context *a = left, *b = right;
  return a->offset != b->offset ? SCT_ORDER(a->offset, b->offset) : strcmp(a->name, b->name);
}

size_t sct_h5_read_ranks(struct sct_h5_input *file, struct sct_stored *stored) {
  struct reader reader = {file, stored,
                          .hosts = sct_h5_read_attribute(file, file->id, SCT_H5_HOSTS)};
  SCT_ARRAY(struct found_context) found = {0};
  struct sct_names names = sct_h5_members(file, file->id);
  SCT_EACH (name, names.texts) {
    hid_t group = sct_h5_open_group(file, file->id, *name);
    if (sct_h5_has(group, SCT_H5_NAMES) || sct_h5_has(group, SCT_H5_TIME)) {
      struct sct_h5_array array = sct_h5_open_array(file, group, SCT_H5_NAMES, H5T_STRING, 2);
      *SCT_PUSH(found) = (struct found_context){*name, H5Dget_offset(array.id)};
      sct_h5_close_array(&array);
    }
    H5Gclose(group);
  }
  /* Only their positions in the file tell which context came first, and so is the default. */
  SCT_SORT(found, order_contexts);
  if (found.count) index_paths(&reader);
  SCT_EACH (context, found)
    if (!file->error) read_context(&reader, context->name);
  sct_stored_sort(stored);
  SCT_EACH (process, stored->processes) sct_process_sort(&stored->profile, process);
  sct_names_free(&names);
  sct_map_free(&reader.processes);
  sct_map_free(&reader.paths);
  free(reader.hosts.text);
  free(found.at);
  return found.count;
}

/* SCT 1.0's arrays, which hold a value per rank, thread and timer. */
#include "formats/hdf5/output.h"

#include "formats/hdf5/layout.h"
#include "profile/fold.h"

#include <errno.h>

enum statistic { SUM, LEAST, MOST, CALLS };
enum { TIME = -1 };

struct array {
  hid_t dataset;
  int counter; /* a metric, or TIME */
  enum statistic statistic;
};

struct context_arrays {
  size_t ranks, timers, name_width;
  bool wide_calls;
  hid_t names, members;
  SCT_ARRAY(struct array) arrays;
};

struct writer {
  struct sct_h5 *file;
  const struct sct_profile *profile;
  struct context_arrays *contexts;
  const char **hosts;
  size_t threads; /* 0 if there is only the serial phase */
  size_t rows;
};

/* A rank as the arrays hold it. A total's timer is its column. */
struct flat_rank {
  SCT_ARRAY(const char *) names; /* of the columns: the program's timers, then "(program)" */
  sct_totals totals;
};

static struct flat_rank flatten(const struct sct_profile *profile,
                                const struct sct_process *process) {
  struct flat_rank flat = {0};
  SCT_EACH (name, process->timers) *SCT_PUSH(flat.names) = *name;
  /* Without threads there is only the serial phase. */
  int phases = profile->run.threaded ? SCT_APART : SCT_MERGED;
  flat.totals =
      sct_fold(profile, process, (struct sct_fold){SCT_BY_TIMER, phases, SCT_ALL_CONTEXTS});
  int program = sct_profile_program(profile);
  SCT_EACH (row, process->rows) {
    if (row->path != program || row->timer >= 0) continue;
    if (flat.names.count == process->timers.count) *SCT_PUSH(flat.names) = SCT_PROGRAM_TIMER;
    struct sct_row *sum = &SCT_PUSH(flat.totals)->sum;
    *sum = (struct sct_row){.timer = (int)process->timers.count, .thread = row->thread};
    sct_row_add(profile, sum, row);
  }
  SCT_EACH (total, flat.totals)
    if (phases == SCT_MERGED) total->sum.thread = SCT_SERIAL_PHASE;
  return flat;
}

static void free_flat(struct flat_rank *flat) {
  sct_totals_free(&flat->totals);
  free((void *)flat->names.at);
}

static void raise_to(size_t *size, size_t least) {
  if (*size < least) *size = least;
}

static void measure_rank(const struct sct_process *process, void *data) {
  struct writer *writer = data;
  struct flat_rank flat = flatten(writer->profile, process);
  size_t name_width = sct_h5_width(flat.names.at, flat.names.count);
  SCT_EACH (member, process->memberships) {
    struct context_arrays *context = &writer->contexts[member->context];
    raise_to(&context->ranks, (size_t)member->rank + 1);
    raise_to(&context->timers, flat.names.count);
    raise_to(&context->name_width, name_width);
  }
  SCT_EACH (total, flat.totals) {
    writer->contexts[total->context].wide_calls |= total->sum.calls > INT32_MAX;
    if (total->sum.thread >= 0) raise_to(&writer->threads, (size_t)total->sum.thread + 1);
  }
  if (process->rank < writer->profile->run.ranks) writer->hosts[process->rank] = process->host;
  writer->rows += process->rows.count + process->worker_rows.count + process->operations.count;
  free_flat(&flat);
}

static void write_hosts(struct writer *writer) {
  size_t ranks = (size_t)writer->profile->run.ranks, width = sct_h5_width(writer->hosts, ranks);
  char *hosts = sct_h5_pad(writer->hosts, ranks, width);
  hid_t type = sct_h5_text_type(writer->file, width);
  sct_h5_attribute(writer->file, writer->file->id, SCT_H5_HOSTS, type,
                   (struct sct_h5_shape){1, {ranks}}, hosts);
  H5Tclose(type);
  free(hosts);
}

static void create_names(struct sct_h5 *file, struct context_arrays *context, hid_t group) {
  /* Every name is padded to the longest, so a long one makes an array of little but zeros. */
  enum { LONG_NAME = 128 };
  hid_t type = sct_h5_text_type(file, context->name_width);
  hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
  if (context->name_width > LONG_NAME) {
    hsize_t chunk[] = {1, context->timers < 1024 ? context->timers : 1024};
    sct_h5_check(file, H5Pset_chunk(properties, 2, chunk));
    sct_h5_check(file, H5Pset_deflate(properties, 1));
  }
  struct sct_h5_shape shape = {2, {context->ranks, context->timers}};
  context->names = sct_h5_dataset(file, group, SCT_H5_NAMES, type, shape, properties);
  H5Pclose(properties);
  H5Tclose(type);
}

static void create_members(struct sct_h5 *file, struct context_arrays *context, hid_t group) {
  hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
  sct_h5_check(file, H5Pset_fill_value(properties, H5T_NATIVE_INT, &(int){-1}));
  context->members = sct_h5_dataset(file, group, SCT_H5_RANKS, H5T_NATIVE_INT,
                                    (struct sct_h5_shape){1, {context->ranks}}, properties);
  H5Pclose(properties);
}

static hid_t create_array(struct writer *writer, struct context_arrays *context, hid_t group,
                          const char *name, int counter, enum statistic statistic) {
  hid_t type = statistic != CALLS    ? H5T_NATIVE_DOUBLE
               : context->wide_calls ? H5T_NATIVE_INT64
                                     : H5T_NATIVE_INT32;
  struct sct_h5_shape shape = {3, {context->ranks, writer->threads + 1, context->timers}};
  hid_t dataset = sct_h5_dataset(writer->file, group, name, type, shape, H5P_DEFAULT);
  *SCT_PUSH(context->arrays) = (struct array){dataset, counter, statistic};
  return dataset;
}

static void create_times(struct writer *writer, struct context_arrays *context, hid_t parent) {
  hid_t group = sct_h5_group(writer->file, parent, SCT_H5_TIME);
  create_array(writer, context, group, SCT_H5_SUM, TIME, SUM);
  create_array(writer, context, group, SCT_H5_CALLS, TIME, CALLS);
  if (writer->profile->choices.callstats) {
    create_array(writer, context, group, SCT_H5_MIN, TIME, LEAST);
    create_array(writer, context, group, SCT_H5_MAX, TIME, MOST);
  }
  H5Gclose(group);
}

static void create_counters(struct writer *writer, struct context_arrays *context, hid_t parent) {
  static const char *const endings[] = {[SUM] = "", [LEAST] = " min", [MOST] = " max"};
  const struct sct_profile *profile = writer->profile;
  sct_metric_list counters = sct_counters_of(profile);
  if (!counters.count) return;
  hid_t group = sct_h5_group(writer->file, parent, SCT_H5_EVENTS);
  const char *rate = profile->choices.events == SCT_EVENT_RATES ? SCT_H5_RATE : "";
  for (int statistic = SUM; statistic <= (profile->choices.callstats ? MOST : SUM); statistic++) {
    SCT_EACH (metric, counters) {
      const struct sct_metric *counter = sct_metric_of(profile, *metric);
      char *wanted = sct_format("%s%s%s", counter->name, rate, endings[statistic]);
      char *name = sct_h5_unused_name(group, wanted, "_");
      hid_t dataset = create_array(writer, context, group, name, *metric, statistic);
      if (statistic == SUM)
        sct_h5_text_attribute(writer->file, dataset, SCT_H5_TRUE_NAME, counter->name);
      free(name);
      free(wanted);
    }
  }
  free(counters.at);
  H5Gclose(group);
}

static double value_of(const struct sct_row *row, const struct array *array, bool rates) {
  enum statistic statistic = array->statistic;
  if (array->counter == TIME)
    return statistic == SUM ? row->time : statistic == LEAST ? row->min : row->max;
  const struct sct_value *measured = sct_values_find(&row->values, array->counter);
  if (!measured) return 0;
  if (statistic == LEAST) return rates ? measured->min_rate : measured->min;
  if (statistic == MOST) return rates ? measured->max_rate : measured->max;
  return !rates ? measured->amount : row->time > 0 ? measured->amount / row->time : 0;
}

static void write_slabs(struct writer *writer, const struct flat_rank *flat,
                        const struct sct_membership *member) {
  const struct context_arrays *context = &writer->contexts[member->context];
  bool rates = writer->profile->choices.events == SCT_EVENT_RATES;
  /* Every array fills the same positions, so the rest stays zero. */
  union {
    double real;
    uint64_t count;
  } *slab = sct_alloc((writer->threads + 1) * context->timers, sizeof *slab);
  SCT_EACH (array, context->arrays) {
    SCT_EACH (total, flat->totals) {
      if (total->context != member->context) continue;
      size_t thread = total->sum.thread < 0 ? writer->threads : (size_t)total->sum.thread;
      size_t position = thread * context->timers + (size_t)total->sum.timer;
      if (array->statistic == CALLS)
        slab[position].count = total->sum.calls;
      else
        slab[position].real = value_of(&total->sum, array, rates);
    }
    hid_t type = array->statistic == CALLS ? H5T_NATIVE_UINT64 : H5T_NATIVE_DOUBLE;
    sct_h5_write(writer->file, array->dataset, type, (hsize_t)member->rank, 1, slab);
  }
  free(slab);
}

static void write_names(struct sct_h5 *file, const struct context_arrays *context,
                        struct flat_rank *flat, int position) {
  if (flat->names.count < context->timers)
    SCT_EXTEND(flat->names, context->timers - flat->names.count);
  char *names = sct_h5_pad(flat->names.at, context->timers, context->name_width);
  hid_t type = sct_h5_text_type(file, context->name_width);
  sct_h5_write(file, context->names, type, (hsize_t)position, 1, names);
  H5Tclose(type);
  free(names);
}

static void write_rank(const struct sct_process *process, void *data) {
  struct writer *writer = data;
  if (writer->file->error) return;
  struct flat_rank flat = flatten(writer->profile, process);
  SCT_EACH (member, process->memberships) {
    const struct context_arrays *context = &writer->contexts[member->context];
    sct_h5_write(writer->file, context->members, H5T_NATIVE_INT, (hsize_t)member->rank, 1,
                 &process->rank);
    write_names(writer->file, context, &flat, member->rank);
    write_slabs(writer, &flat, member);
  }
  free_flat(&flat);
}

static void visit_ranks(struct writer *writer, const struct sct_view *view, sct_visitor *visit) {
  if (!writer->file->error && !sct_each_process(view, SCT_ALL_CONTEXTS, visit, writer))
    writer->file->error = errno ? errno : EIO;
}

static void close_arrays(struct sct_h5 *file, struct context_arrays *context) {
  SCT_EACH (array, context->arrays) sct_h5_check(file, H5Dclose(array->dataset));
  sct_h5_check(file, H5Dclose(context->names));
  sct_h5_check(file, H5Dclose(context->members));
  free(context->arrays.at);
}

size_t sct_h5_write_ranks(struct sct_h5 *file, const struct sct_view *view, const hid_t *groups) {
  const struct sct_profile *profile = view->profile;
  size_t contexts = profile->contexts.count;
  struct writer writer = {.file = file,
                          .profile = profile,
                          .contexts = sct_alloc(contexts, sizeof *writer.contexts),
                          .hosts = sct_alloc((size_t)profile->run.ranks, sizeof *writer.hosts),
                          .threads = profile->run.threaded ? (size_t)profile->run.threads : 0};
  visit_ranks(&writer, view, measure_rank);
  if (profile->run.mpi) write_hosts(&writer);
  for (size_t i = 0; i < contexts; i++) {
    struct context_arrays *context = &writer.contexts[i];
    raise_to(&context->ranks, (size_t)profile->contexts.at[i].size);
    raise_to(&context->name_width, 1);
    create_names(file, context, groups[i]);
    create_members(file, context, groups[i]);
    create_times(&writer, context, groups[i]);
    create_counters(&writer, context, groups[i]);
  }
  visit_ranks(&writer, view, write_rank);
  for (size_t i = 0; i < contexts; i++) close_arrays(file, &writer.contexts[i]);
  free(writer.contexts);
  free((void *)writer.hosts);
  return writer.rows;
}

/* The reader of version 1, which is frozen: its files do not describe themselves, so the order of
 * the reads in it is the format. */
#include "formats/snapshot/file.h"

/* The limits and lists of that version. */
enum { MOST_RANKS = 1 << 24, MOST_THREADS = 1 << 16, LONGEST_NAME = 6 * 4096, LAST_OCCASION = 10 };
static const int activities[] = {SCT_MPI_TIME,    SCT_OPENMP_WAIT,         SCT_OPENMP_OVERHEAD_TIME,
                                 SCT_REGION_TIME, SCT_REGION_THREAD_TIME,  SCT_REGION_MPI_TIME,
                                 SCT_IDEAL_WAIT,  SCT_USEFUL_INSTRUCTIONS, SCT_USEFUL_CYCLES};

#define EACH_ELEMENT(from)                                                                         \
  for (size_t left = sct_decode_length(from); left > 0 && !(from)->failed; left--)

static int index_in(struct sct_decoder *from, int least, size_t count) {
  return sct_decode_int(from, least, (int)count - 1);
}
static bool flag(struct sct_decoder *from) { return sct_decode_int(from, 0, 1); }

static const char *name(struct sct_decoder *from, struct sct_profile *profile) {
  const char *text = sct_decode_text(from);
  from->failed |= !text;
  return sct_intern(profile, text ? text : "");
}

static void read_header(struct sct_decoder *from, struct sct_snapshot *snapshot) {
  snapshot->occasion = sct_decode_int(from, 0, LAST_OCCASION);
  snapshot->began = sct_decode_real(from);
  snapshot->taken = sct_decode_real(from);
  snapshot->interval = sct_decode_real(from);
  snapshot->in_mpi = sct_decode_real(from);
  snapshot->window = sct_decode_real(from);
  EACH_ELEMENT (from) {
    struct sct_gain *gain = SCT_PUSH(snapshot->gains);
    gain->name = name(from, &snapshot->profile);
    gain->self = sct_decode_real(from);
    gain->calls = sct_decode_count(from);
  }
}

static void read_run(struct sct_decoder *from, struct sct_profile *profile) {
  struct sct_run *run = &profile->run;
  const char **texts[] = {&run->program,   &run->command,     &run->job,        &run->clock,
                          &run->processor, &run->mpi_library, &run->unobserved, &run->no_ideal};
  for (size_t i = 0; i < SCT_LENGTH(texts); i++)
    *texts[i] = sct_intern(profile, sct_decode_text(from));
  run->started = sct_decode_real(from);
  run->elapsed = sct_decode_real(from);
  run->pair_cost = sct_decode_real(from);
  run->ranks = sct_decode_int(from, 1, MOST_RANKS);
  run->threads = sct_decode_int(from, 1, MOST_THREADS);
  run->longest_name = sct_decode_int(from, 0, LONGEST_NAME);
  run->mpi = flag(from);
  run->openmp = flag(from);
  run->threaded = flag(from);
  run->complete = flag(from);
  profile->choices.events = sct_decode_int(from, SCT_NO_EVENTS, SCT_EVENT_RATES);
  profile->choices.callstats = flag(from);
  profile->choices.nested = flag(from);
}

static void read_attributes(struct sct_decoder *from, struct sct_profile *profile) {
  EACH_ELEMENT (from) {
    struct sct_attribute *attribute = sct_profile_attribute(profile, name(from, profile));
    attribute->type = sct_decode_int(from, SCT_INT, SCT_STRING);
    if (attribute->type == SCT_STRING)
      attribute->text = name(from, profile);
    else if (attribute->type >= SCT_FLOAT)
      attribute->real = sct_decode_real(from);
    else
      attribute->integer = (int64_t)sct_decode_count(from);
  }
  EACH_ELEMENT (from) {
    struct sct_note *note = sct_profile_note(profile, name(from, profile));
    note->ranks = sct_decode_int(from, 0, INT32_MAX);
    note->first_rank = sct_decode_int(from, 0, MOST_RANKS);
  }
}

static void read_path(struct sct_decoder *from, struct sct_profile *profile) {
  size_t index = profile->paths.count;
  const char *own = name(from, profile);
  int context = index_in(from, 0, profile->contexts.count), parent = index_in(from, -1, index);
  if (from->failed) return;
  const struct sct_path *above = parent < 0 ? NULL : &profile->paths.at[parent];
  from->failed = (above && (above->context != context || above->depth > SCT_MAX_DEPTH)) ||
                 sct_profile_path(profile, context, parent, own) != (int)index;
}

static void read_names(struct sct_decoder *from, struct sct_profile *profile) {
  EACH_ELEMENT (from) {
    int next = sct_metric_count(&profile->metrics);
    const char *own = name(from, profile);
    from->failed |= sct_profile_counter(profile, own, flag(from)) != next;
  }
  EACH_ELEMENT (from) {
    int next = (int)profile->contexts.count;
    const char *own = name(from, profile);
    int context = sct_profile_context(profile, own, sct_decode_int(from, 0, MOST_RANKS));
    profile->contexts.at[context].size = sct_decode_int(from, 1, MOST_RANKS);
    from->failed |= context != next;
  }
  EACH_ELEMENT (from) read_path(from, profile);
}

static void read_values(struct sct_decoder *from, const struct sct_profile *profile,
                        sct_values *values, bool observed) {
  EACH_ELEMENT (from) {
    struct sct_value *value = SCT_PUSH(*values);
    value->metric = SCT_BUILT_IN_METRICS + index_in(from, 0, profile->metrics.count);
    double *reals[] = {&value->amount, &value->min, &value->max, &value->min_rate,
                       &value->max_rate};
    for (size_t i = 0; i < SCT_LENGTH(reals); i++) *reals[i] = sct_decode_real(from);
  }
  for (size_t i = 0; observed && i < SCT_LENGTH(activities); i++) {
    double amount = sct_decode_real(from);
    if (amount >= 0) *SCT_PUSH(*values) = sct_value_of(activities[i], amount);
  }
}

static void read_rows(struct sct_decoder *from, struct sct_snapshot *snapshot, sct_rows *rows) {
  EACH_ELEMENT (from) {
    struct sct_row *row = SCT_PUSH(*rows);
    row->path = index_in(from, 0, snapshot->profile.paths.count);
    row->timer = index_in(from, -1, snapshot->process.timers.count);
    row->thread = index_in(from, SCT_SERIAL_PHASE, (size_t)snapshot->process.threads);
    row->running = flag(from);
    row->enclosed = flag(from);
    bool observed = flag(from);
    row->calls = sct_decode_count(from);
    row->time = sct_decode_real(from);
    row->min = sct_decode_real(from);
    row->max = sct_decode_real(from);
    if (row->running) row->running_for = sct_decode_real(from);
    read_values(from, &snapshot->profile, &row->values, observed);
  }
}

static void read_operation(struct sct_decoder *from, struct sct_profile *profile,
                           struct sct_operation_row *row) {
  row->path = index_in(from, 0, profile->paths.count);
  row->name = name(from, profile);
  row->role = name(from, profile);
  row->runtime = sct_intern(profile, sct_runtime_by_prefix(row->name));
  row->bin.size_class = sct_decode_int(from, 0, 65);
  row->bin.peers_class = sct_decode_int(from, 0, 65);
  row->bin.calls = sct_decode_count(from);
  row->bin.bytes = sct_decode_real(from);
  row->bin.time = sct_decode_real(from);
}

static void read_process(struct sct_decoder *from, struct sct_snapshot *snapshot) {
  struct sct_process *process = &snapshot->process;
  process->rank = sct_decode_int(from, 0, MOST_RANKS - 1);
  process->threads = sct_decode_int(from, 1, MOST_THREADS);
  process->team = sct_decode_int(from, 1, process->threads);
  process->observed = flag(from);
  process->ideal = flag(from);
  process->host = sct_intern(&snapshot->profile, sct_decode_text(from));
  process->elapsed = sct_decode_real(from);
  EACH_ELEMENT (from) *SCT_PUSH(process->timers) = name(from, &snapshot->profile);
  EACH_ELEMENT (from) {
    struct sct_membership *membership = SCT_PUSH(process->memberships);
    membership->context = index_in(from, 0, snapshot->profile.contexts.count);
    membership->rank = sct_decode_int(from, 0, MOST_RANKS);
  }
  read_rows(from, snapshot, &process->rows);
  read_rows(from, snapshot, &process->worker_rows);
  EACH_ELEMENT (from) read_operation(from, &snapshot->profile, SCT_PUSH(process->operations));
}

bool sct_read_snapshot_version1(struct sct_decoder *from, struct sct_snapshot *snapshot) {
  read_header(from, snapshot);
  read_run(from, &snapshot->profile);
  read_attributes(from, &snapshot->profile);
  read_names(from, &snapshot->profile);
  read_process(from, snapshot);
  if (from->failed || from->at != from->end) return false;
  sct_process_sort(&snapshot->profile, &snapshot->process);
  return true;
}

/* The reader of version 1, which is frozen: its files do not describe themselves, so the order of
 * the reads in it is the format. */
#include "formats/snapshot/file.h"

/* The limits and lists of that version. */
enum { MOST_RANKS = 1 << 24, MOST_THREADS = 1 << 16, LONGEST_NAME = 6 * 4096, LAST_OCCASION = 10 };
static const int activities[] = {SCT_MPI_TIME,    SCT_OPENMP_WAIT,         SCT_OPENMP_OVERHEAD_TIME,
                                 SCT_REGION_TIME, SCT_REGION_THREAD_TIME,  SCT_REGION_MPI_TIME,
                                 SCT_IDEAL_WAIT,  SCT_USEFUL_INSTRUCTIONS, SCT_USEFUL_CYCLES};

#define EACH_ELEMENT(from)                                                                         \
  for (size_t left = sct_code_length((from), 0); left > 0 && !(from)->failed; left--)

static int integer(struct sct_codec *from, int least, int most) {
  int value = 0;
  sct_code_int(from, &value, least, most);
  return value;
}

static int index_in(struct sct_codec *from, int least, size_t count) {
  return integer(from, least, (int)count - 1);
}
static bool flag(struct sct_codec *from) { return integer(from, 0, 1); }

static double real(struct sct_codec *from) {
  double value = 0;
  sct_code_real(from, &value);
  return value;
}

static const char *name(struct sct_codec *from) {
  const char *text = NULL;
  sct_code_name(from, &text);
  return text;
}

static void read_header(struct sct_codec *from, struct sct_snapshot *snapshot) {
  snapshot->occasion = integer(from, 0, LAST_OCCASION);
  snapshot->began = real(from);
  snapshot->taken = real(from);
  snapshot->interval = real(from);
  snapshot->in_mpi = real(from);
  snapshot->window = real(from);
  EACH_ELEMENT (from) {
    struct sct_gain *gain = SCT_PUSH(snapshot->gains);
    gain->name = name(from);
    gain->self = real(from);
    sct_code_count(from, &gain->calls);
  }
}

static void read_run(struct sct_codec *from, struct sct_profile *profile) {
  struct sct_run *run = &profile->run;
  const char **texts[] = {&run->program,   &run->command,     &run->job,        &run->clock,
                          &run->processor, &run->mpi_library, &run->unobserved, &run->no_ideal};
  for (size_t i = 0; i < SCT_LENGTH(texts); i++) sct_code_text(from, texts[i]);
  run->started = real(from);
  run->elapsed = real(from);
  run->pair_cost = real(from);
  run->ranks = integer(from, 1, MOST_RANKS);
  run->threads = integer(from, 1, MOST_THREADS);
  run->longest_name = integer(from, 0, LONGEST_NAME);
  run->mpi = flag(from);
  run->openmp = flag(from);
  run->threaded = flag(from);
  run->complete = flag(from);
  profile->choices.events = integer(from, SCT_NO_EVENTS, SCT_EVENT_RATES);
  profile->choices.callstats = flag(from);
  profile->choices.nested = flag(from);
}

static void read_attributes(struct sct_codec *from, struct sct_profile *profile) {
  EACH_ELEMENT (from) {
    struct sct_attribute *attribute = sct_profile_attribute(profile, name(from));
    attribute->type = integer(from, SCT_INT, SCT_STRING);
    if (attribute->type == SCT_STRING)
      attribute->text = name(from);
    else if (attribute->type >= SCT_FLOAT)
      attribute->real = real(from);
    else
      sct_code_count(from, (uint64_t *)&attribute->integer);
  }
  EACH_ELEMENT (from) {
    struct sct_note *note = sct_profile_note(profile, name(from));
    note->ranks = integer(from, 0, INT32_MAX);
    note->first_rank = integer(from, 0, MOST_RANKS);
  }
}

static void read_path(struct sct_codec *from, struct sct_profile *profile) {
  size_t index = profile->paths.count;
  const char *own = name(from);
  int context = index_in(from, 0, profile->contexts.count), parent = index_in(from, -1, index);
  if (from->failed) return;
  const struct sct_path *above = parent < 0 ? NULL : &profile->paths.at[parent];
  from->failed = (above && (above->context != context || above->depth > SCT_MAX_DEPTH)) ||
                 sct_profile_path(profile, context, parent, own) != (int)index;
}

static void read_names(struct sct_codec *from, struct sct_profile *profile) {
  EACH_ELEMENT (from) {
    int next = sct_metric_count(&profile->metrics);
    const char *own = name(from);
    from->failed |= sct_profile_counter(profile, own, flag(from)) != next;
  }
  EACH_ELEMENT (from) {
    int next = (int)profile->contexts.count;
    const char *own = name(from);
    int context = sct_profile_context(profile, own, integer(from, 0, MOST_RANKS));
    profile->contexts.at[context].size = integer(from, 1, MOST_RANKS);
    from->failed |= context != next;
  }
  EACH_ELEMENT (from) read_path(from, profile);
}

static void read_values(struct sct_codec *from, const struct sct_profile *profile,
                        sct_values *values, bool observed) {
  EACH_ELEMENT (from) {
    struct sct_value *value = SCT_PUSH(*values);
    value->metric = SCT_BUILT_IN_METRICS + index_in(from, 0, profile->metrics.count);
    double *reals[] = {&value->amount, &value->min, &value->max, &value->min_rate,
                       &value->max_rate};
    for (size_t i = 0; i < SCT_LENGTH(reals); i++) *reals[i] = real(from);
  }
  for (size_t i = 0; observed && i < SCT_LENGTH(activities); i++) {
    double amount = real(from);
    if (amount >= 0) *SCT_PUSH(*values) = sct_value_of(activities[i], amount);
  }
}

static void read_rows(struct sct_codec *from, struct sct_snapshot *snapshot, sct_rows *rows) {
  EACH_ELEMENT (from) {
    struct sct_row *row = SCT_PUSH(*rows);
    row->path = index_in(from, 0, snapshot->profile.paths.count);
    row->timer = index_in(from, -1, snapshot->process.timers.count);
    row->thread = index_in(from, SCT_SERIAL_PHASE, (size_t)snapshot->process.threads);
    row->running = flag(from);
    row->enclosed = flag(from);
    bool observed = flag(from);
    sct_code_count(from, &row->calls);
    row->time = real(from);
    row->min = real(from);
    row->max = real(from);
    if (row->running) row->running_for = real(from);
    read_values(from, &snapshot->profile, &row->values, observed);
  }
}

static void read_operation(struct sct_codec *from, struct sct_profile *profile,
                           struct sct_operation_row *row) {
  row->path = index_in(from, 0, profile->paths.count);
  row->name = name(from);
  row->role = name(from);
  row->runtime = sct_intern(profile, sct_runtime_by_prefix(row->name));
  row->bin.size_class = integer(from, 0, 65);
  row->bin.peers_class = integer(from, 0, 65);
  sct_code_count(from, &row->bin.calls);
  row->bin.bytes = real(from);
  row->bin.time = real(from);
}

static void read_process(struct sct_codec *from, struct sct_snapshot *snapshot) {
  struct sct_process *process = &snapshot->process;
  process->rank = integer(from, 0, MOST_RANKS - 1);
  process->threads = integer(from, 1, MOST_THREADS);
  process->team = integer(from, 1, process->threads);
  process->observed = flag(from);
  process->ideal = flag(from);
  sct_code_text(from, &process->host);
  process->elapsed = real(from);
  EACH_ELEMENT (from) *SCT_PUSH(process->timers) = name(from);
  EACH_ELEMENT (from) {
    struct sct_membership *membership = SCT_PUSH(process->memberships);
    membership->context = index_in(from, 0, snapshot->profile.contexts.count);
    membership->rank = integer(from, 0, MOST_RANKS);
  }
  read_rows(from, snapshot, &process->rows);
  read_rows(from, snapshot, &process->worker_rows);
  EACH_ELEMENT (from) read_operation(from, &snapshot->profile, SCT_PUSH(process->operations));
}

bool sct_read_snapshot_version1(struct sct_codec *from, struct sct_snapshot *snapshot) {
  read_header(from, snapshot);
  read_run(from, &snapshot->profile);
  read_attributes(from, &snapshot->profile);
  read_names(from, &snapshot->profile);
  read_process(from, snapshot);
  if (from->failed || from->at != from->end) return false;
  sct_process_sort(&snapshot->profile, &snapshot->process);
  return true;
}

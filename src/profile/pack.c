#include "profile/pack.h"

#include <limits.h>

typedef struct sct_codec codec;

static void code_rank(codec *c, int *rank) { sct_code_int(c, rank, 0, SCT_MAX_RANKS); }
static void code_number(codec *c, int *number) { sct_code_int(c, number, 0, INT_MAX); }

static void code_index(codec *c, int *index, int least, size_t count) {
  sct_code_int(c, index, least, (int)count - 1);
}

static void code_thread(codec *c, int *thread) {
  sct_code_int(c, thread, SCT_PARALLEL_PHASE, SCT_MAX_THREADS - 1);
}

#define CODE_ALL(c, code, type, ...)                                                               \
  do {                                                                                             \
    type *fields[] = {__VA_ARGS__}; /* NOLINT(bugprone-macro-parentheses) */                       \
    for (size_t field = 0; field < SCT_LENGTH(fields); field++) code(c, fields[field]);            \
  } while (0)
#define CODE_REALS(c, ...) CODE_ALL(c, sct_code_real, double, __VA_ARGS__)
#define CODE_FLAGS(c, ...) CODE_ALL(c, sct_code_flag, bool, __VA_ARGS__)
#define CODE_TEXTS(c, ...) CODE_ALL(c, sct_code_text, const char *, __VA_ARGS__)

static void code_spread(codec *c, struct sct_spread *spread) {
  code_number(c, &spread->count);
  if (!spread->count) return;
  code_rank(c, &spread->min_rank);
  code_rank(c, &spread->max_rank);
  CODE_REALS(c, &spread->min, &spread->max, &spread->sum, &spread->squares);
}

static void code_tallies(codec *c, const struct sct_profile *profile, sct_tallies *tallies) {
  SCT_CODE_EACH (c, tally, *tallies) {
    code_index(c, &tally->counter, 0, profile->counters.count);
    CODE_REALS(c, &tally->sum, &tally->min, &tally->max, &tally->min_rate, &tally->max_rate);
  }
}

static void code_usage(codec *c, struct sct_usage *usage) {
  code_number(c, &usage->cpus);
  if (!usage->cpus) return;
  code_rank(c, &usage->busiest_rank);
  CODE_REALS(c, &usage->elapsed, &usage->useful_sum, &usage->useful_max, &usage->ideal,
             &usage->instructions, &usage->cycles, &usage->outside_sum, &usage->outside_max,
             &usage->idle, &usage->overhead);
}

static void code_bin(codec *c, struct sct_bin *bin) {
  sct_code_int(c, &bin->size_class, 0, 65);
  sct_code_int(c, &bin->peers_class, 0, 65);
  sct_code_count(c, &bin->calls);
  CODE_REALS(c, &bin->bytes, &bin->time);
}

static void code_run(codec *c, struct sct_run *run) {
  CODE_TEXTS(c, &run->program, &run->command, &run->job, &run->clock, &run->processor,
             &run->mpi_library, &run->unobserved, &run->no_ideal);
  CODE_REALS(c, &run->started, &run->elapsed, &run->pair_cost);
  sct_code_int(c, &run->ranks, 1, SCT_MAX_RANKS);
  sct_code_int(c, &run->threads, 1, SCT_MAX_THREADS);
  sct_code_int(c, &run->longest_name, 0, 6 * SCT_MAX_NAME_BYTES);
  CODE_FLAGS(c, &run->mpi, &run->openmp, &run->threaded, &run->complete);
}

static void code_choices(codec *c, struct sct_choices *choices) {
  sct_code_int(c, &choices->events, SCT_NO_EVENTS, SCT_EVENT_RATES);
  CODE_FLAGS(c, &choices->callstats, &choices->nested);
}

/* An entry of an indexed table is coded as a copy: its key first, then it is found or added. */
#define CODE_TABLE(c, table, i)                                                                    \
  for (size_t i = 0, i##_end = sct_code_length((c), (table).count); (i) < i##_end && !(c)->failed; \
       (i)++)

static void code_attributes(codec *c, struct sct_profile *profile) {
  CODE_TABLE (c, profile->attributes, i) {
    const char *key = c->out ? profile->attributes.at[i].key : NULL;
    sct_code_name(c, &key);
    struct sct_attribute *attribute =
        c->out ? &profile->attributes.at[i] : sct_profile_attribute(profile, key);
    sct_code_int(c, &attribute->type, SCT_INT, SCT_STRING);
    if (attribute->type == SCT_STRING)
      sct_code_name(c, &attribute->text);
    else if (attribute->type >= SCT_FLOAT)
      sct_code_real(c, &attribute->real);
    else
      sct_code_count(c, (uint64_t *)&attribute->integer);
  }
  CODE_TABLE (c, profile->notes, i) {
    const char *text = c->out ? profile->notes.at[i].text : NULL;
    sct_code_name(c, &text);
    struct sct_note *note = c->out ? &profile->notes.at[i] : sct_profile_note(profile, text);
    code_number(c, &note->ranks);
    code_rank(c, &note->first_rank);
  }
}

static void code_names(codec *c, struct sct_profile *profile) {
  CODE_TABLE (c, profile->counters, i) {
    struct sct_counter counter = c->out ? profile->counters.at[i] : (struct sct_counter){0};
    sct_code_name(c, &counter.name);
    sct_code_flag(c, &counter.event);
    if (!c->out) c->failed |= sct_profile_counter(profile, counter.name, counter.event) != (int)i;
  }
  CODE_TABLE (c, profile->contexts, i) {
    struct sct_context context = c->out ? profile->contexts.at[i] : (struct sct_context){0};
    sct_code_name(c, &context.name);
    code_rank(c, &context.group);
    if (!c->out) c->failed |= sct_profile_context(profile, context.name, context.group) != (int)i;
    if (!c->failed) sct_code_int(c, &profile->contexts.at[i].size, 1, SCT_MAX_RANKS);
  }
  CODE_TABLE (c, profile->paths, i) {
    struct sct_path path = c->out ? profile->paths.at[i] : (struct sct_path){0};
    sct_code_name(c, &path.name);
    code_index(c, &path.context, 0, profile->contexts.count);
    code_index(c, &path.parent, -1, i);
    if (c->out || c->failed) continue;
    const struct sct_path *parent = path.parent < 0 ? NULL : &profile->paths.at[path.parent];
    c->failed = (parent && (parent->context != path.context || parent->depth > SCT_MAX_DEPTH)) ||
                sct_profile_path(profile, path.context, path.parent, path.name) != (int)i;
  }
}

static void code_operations(codec *c, struct sct_profile *profile, int path) {
  CODE_TABLE (c, profile->paths.at[path].operations, i) {
    struct sct_operation key = {0},
                         *operation = c->out ? &profile->paths.at[path].operations.at[i] : &key;
    sct_code_name(c, &operation->name);
    sct_code_name(c, &operation->role);
    if (!c->out) operation = sct_profile_operation(profile, path, key.name, key.role);
    code_spread(c, &operation->time);
    sct_code_int(c, &operation->named, 0, SCT_NAMED_RANKS);
    for (int j = 0; j < operation->named; j++) {
      code_rank(c, &operation->most[j].rank);
      code_rank(c, &operation->least[j].rank);
      CODE_REALS(c, &operation->most[j].time, &operation->least[j].time);
    }
    CODE_TABLE (c, operation->bins, j) {
      struct sct_bin bin = c->out ? operation->bins.at[j] : (struct sct_bin){0};
      code_bin(c, &bin);
      if (!c->out) sct_operation_add_bin(operation, &bin);
    }
  }
}

static void code_path_sums(codec *c, struct sct_profile *profile, struct sct_path *path) {
  code_spread(c, &path->time);
  code_rank(c, &path->first_rank);
  code_number(c, &path->order);
  sct_code_text(c, &path->slowest_host);
  code_thread(c, &path->slowest_thread);
  sct_code_count(c, &path->calls);
  CODE_REALS(c, &path->self, &path->thread_time, &path->even_time);
  CODE_FLAGS(c, &path->running, &path->unstopped);
  code_tallies(c, profile, &path->tallies);
  code_usage(c, &path->usage);
  code_operations(c, profile, (int)(path - profile->paths.at));
}

static void code_sums(codec *c, struct sct_profile *profile) {
  sct_code_real(c, &profile->run.reset);
  SCT_EACH (context, profile->contexts) {
    code_number(c, &context->order);
    code_rank(c, &context->first_rank);
    sct_code_int(c, &context->last_rank, -1, SCT_MAX_RANKS);
    code_number(c, &context->ranks);
    code_number(c, &context->thread_sum);
  }
  SCT_EACH (path, profile->paths) code_path_sums(c, profile, path);
  CODE_TABLE (c, profile->cells, i) {
    struct sct_cell key = {0}, *cell = c->out ? &profile->cells.at[i] : &key;
    sct_code_name(c, &cell->name);
    code_index(c, &cell->context, 0, profile->contexts.count);
    code_thread(c, &cell->thread);
    if (!c->out) cell = sct_profile_cell(profile, key.context, key.name, key.thread);
    code_spread(c, &cell->time);
    SCT_CODE_EACH (c, entry, cell->counters) {
      code_index(c, &entry->counter, 0, profile->counters.count);
      code_spread(c, &entry->values);
    }
  }
  CODE_TABLE (c, profile->hosts, i) {
    const char *name = c->out ? profile->hosts.at[i].name : NULL;
    sct_code_name(c, &name);
    struct sct_host *host = c->out ? &profile->hosts.at[i] : sct_profile_host(profile, name);
    code_number(c, &host->ranks);
    code_rank(c, &host->first_rank);
    sct_code_real(c, &host->time);
    code_tallies(c, profile, &host->tallies);
    code_usage(c, &host->usage);
  }
}

static void code_rows(codec *c, const struct sct_profile *profile,
                      const struct sct_process *process, sct_rows *rows) {
  SCT_CODE_EACH (c, row, *rows) {
    bool has_spent = row->spent;
    code_index(c, &row->path, 0, profile->paths.count);
    code_index(c, &row->timer, -1, process->timers.count);
    code_index(c, &row->thread, SCT_SERIAL_PHASE, (size_t)process->threads);
    CODE_FLAGS(c, &row->running, &row->enclosed, &has_spent);
    sct_code_count(c, &row->calls);
    CODE_REALS(c, &row->time, &row->min, &row->max);
    if (row->running) sct_code_real(c, &row->running_for);
    code_tallies(c, profile, &row->tallies);
    if (has_spent && !c->out) row->spent = sct_alloc(SCT_ACTIVITIES, sizeof *row->spent);
    for (int i = 0; has_spent && i < SCT_ACTIVITIES; i++) sct_code_real(c, &row->spent[i]);
  }
}

static void code_process(codec *c, const struct sct_profile *profile, struct sct_process *process) {
  sct_code_int(c, &process->rank, 0, SCT_MAX_RANKS - 1);
  sct_code_int(c, &process->threads, 1, SCT_MAX_THREADS);
  sct_code_int(c, &process->team, 1, process->threads);
  CODE_FLAGS(c, &process->observed, &process->ideal);
  sct_code_text(c, &process->host);
  sct_code_real(c, &process->elapsed);
  SCT_CODE_EACH (c, name, process->timers) sct_code_name(c, name);
  SCT_CODE_EACH (c, membership, process->memberships) {
    code_index(c, &membership->context, 0, profile->contexts.count);
    code_rank(c, &membership->rank);
  }
  code_rows(c, profile, process, &process->rows);
  code_rows(c, profile, process, &process->shares);
  SCT_CODE_EACH (c, row, process->operations) {
    code_index(c, &row->path, 0, profile->paths.count);
    sct_code_name(c, &row->name);
    sct_code_name(c, &row->role);
    code_bin(c, &row->bin);
  }
}

static void code_all(codec *c, struct sct_profile *profile, struct sct_process *process) {
  code_run(c, &profile->run);
  code_choices(c, &profile->choices);
  code_attributes(c, profile);
  code_names(c, profile);
  if (process)
    code_process(c, profile, process);
  else
    code_sums(c, profile);
}

void sct_pack(sct_bytes *out, const struct sct_profile *profile,
              const struct sct_process *process) {
  /* Writing changes nothing. */
  code_all(&(codec){.out = out}, (struct sct_profile *)profile, (struct sct_process *)process);
}

bool sct_unpack(const void *bytes, size_t size, struct sct_profile *profile,
                struct sct_process *process) {
  if (!size) return false;
  codec c = {.at = bytes, .end = (const unsigned char *)bytes + size, .names = profile};
  code_all(&c, profile, process);
  if (c.failed || c.at != c.end) return false;
  if (process) sct_process_sort(process);
  return true;
}

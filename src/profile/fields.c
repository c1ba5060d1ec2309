#include "profile/fields.h"

#include <limits.h>

/* clang-format off */
#define TYPE_OF(member)                                                                            \
  _Generic((member), double: SCT_FIELD_REAL, int: SCT_FIELD_INT, uint64_t: SCT_FIELD_COUNT,        \
                     bool: SCT_FIELD_FLAG, const char *: SCT_FIELD_TEXT)
#define KEYED(key, type, member, least, most)                                                      \
  {key, TYPE_OF(((struct sct_##type *)0)->member), offsetof(struct sct_##type, member), least, most}
#define RANGED(type, member, least, most) KEYED(#member, type, member, least, most)
#define PLAIN(type, member) RANGED(type, member, 0, INT_MAX)
#define SIGNED(type, member) RANGED(type, member, INT_MIN, INT_MAX)
#define RANK(type, member) RANGED(type, member, 0, SCT_MAX_RANKS)

const struct sct_field sct_run_fields[] = {
    PLAIN(run, program), PLAIN(run, command), PLAIN(run, job), PLAIN(run, elapsed),
    PLAIN(run, reset),
    RANGED(run, ranks, 1, SCT_MAX_RANKS), RANGED(run, threads, 1, SCT_MAX_THREADS),
    PLAIN(run, clock), PLAIN(run, complete), PLAIN(run, processor), PLAIN(run, mpi_library),
    PLAIN(run, mpi), PLAIN(run, openmp), PLAIN(run, threaded), PLAIN(run, pair_cost),
    RANGED(run, longest_name, 0, 6 * SCT_MAX_NAME_BYTES),
    PLAIN(run, unobserved), PLAIN(run, no_ideal), {0}};

const struct sct_field sct_choices_fields[] = {
    KEYED("proc_choice", choices, rank, SCT_REDUCED, SCT_MAX_RANKS),
    KEYED("thread_choice", choices, thread, SCT_REDUCED, SCT_MAX_THREADS),
    KEYED("sp_merging", choices, merging, SCT_MERGED, SCT_APART),
    KEYED("eventcounters", choices, events, SCT_NO_EVENTS, SCT_EVENT_RATES),
    PLAIN(choices, callstats), PLAIN(choices, nested), PLAIN(choices, timer), {0}};

const struct sct_field sct_counter_fields[] = {PLAIN(counter, name), PLAIN(counter, event), {0}};

const struct sct_field sct_context_fields[] = {
    PLAIN(context, name), RANK(context, group), RANGED(context, size, 1, SCT_MAX_RANKS),
    RANK(context, ranks), RANK(context, first_rank), RANGED(context, last_rank, -1, SCT_MAX_RANKS),
    PLAIN(context, thread_sum), PLAIN(context, order), {0}};

const struct sct_field sct_host_fields[] = {
    PLAIN(host, name), RANK(host, ranks), RANK(host, first_rank), PLAIN(host, time), {0}};

const struct sct_field sct_note_fields[] = {
    PLAIN(note, text), RANK(note, ranks), RANK(note, first_rank), {0}};

const struct sct_field sct_path_fields[] = {
    KEYED("ranks", path, time.count, 1, SCT_MAX_RANKS), PLAIN(path, calls), PLAIN(path, running),
    PLAIN(path, unstopped),
    PLAIN(path, self), PLAIN(path, thread_time), PLAIN(path, even_time), PLAIN(path, slowest_host),
    RANGED(path, slowest_thread, SCT_SERIAL_PHASE, SCT_MAX_THREADS),
    RANK(path, first_rank), PLAIN(path, order), {0}};

const struct sct_field sct_spread_fields[] = {
    SIGNED(spread, min), SIGNED(spread, max), SIGNED(spread, sum), RANK(spread, min_rank),
    RANK(spread, max_rank), PLAIN(spread, count), PLAIN(spread, squares), {0}};

const struct sct_field sct_usage_fields[] = {
    PLAIN(usage, elapsed), PLAIN(usage, cpus), PLAIN(usage, useful_sum), PLAIN(usage, useful_max),
    SIGNED(usage, ideal), PLAIN(usage, instructions), PLAIN(usage, cycles),
    PLAIN(usage, outside_sum), PLAIN(usage, outside_max), SIGNED(usage, idle),
    PLAIN(usage, overhead), RANK(usage, busiest_rank), {0}};

const struct sct_field sct_tally_fields[] = {
    SIGNED(tally, min), SIGNED(tally, max), SIGNED(tally, min_rate), SIGNED(tally, max_rate), {0}};

const struct sct_field sct_bin_fields[] = {
    PLAIN(bin, calls), PLAIN(bin, bytes), PLAIN(bin, time), {0}};

const struct sct_field sct_rank_time_fields[] = {
    RANK(rank_time, rank), PLAIN(rank_time, time), {0}};

const struct sct_field sct_process_fields[] = {
    RANK(process, rank), PLAIN(process, host), RANGED(process, threads, 1, SCT_MAX_THREADS),
    RANGED(process, team, 1, SCT_MAX_THREADS), PLAIN(process, elapsed), PLAIN(process, observed),
    PLAIN(process, ideal), {0}};

const struct sct_field sct_row_fields[] = {
    PLAIN(row, calls), PLAIN(row, time), PLAIN(row, min), PLAIN(row, max), PLAIN(row, running),
    RANGED(row, timer, -1, SCT_MAX_TIMERS), {0}};

const char *const sct_activity_keys[SCT_ACTIVITIES] = {
    "mpi", "waiting", "overhead", "regions", "region_threads", "region_mpi", "ideal_waiting",
    "useful_instructions", "useful_cycles"};
/* clang-format on */

const char *const sct_attribute_type_names[SCT_STRING + 1] = {"int", "long", "float", "double",
                                                              "string"};

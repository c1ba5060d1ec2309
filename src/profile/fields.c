#include "profile/fields.h"

#include <limits.h>
#include <string.h>

/* clang-format off */
/* The macros describe a member of the struct that OWNER names. */
#define MEMBER(member) (((OWNER *)0)->member)
#define TYPE_OF(member)                                                                            \
  _Generic(MEMBER(member), double: SCT_FIELD_REAL, int: SCT_FIELD_INT, uint64_t: SCT_FIELD_COUNT,  \
           int64_t: SCT_FIELD_COUNT, bool: SCT_FIELD_FLAG, const char *: SCT_FIELD_TEXT)
#define KEYED(name, member, use, from, to, ...)                                                    \
  {name, TYPE_OF(member), offsetof(OWNER, member), .flags = (use), .least = (from), .most = (to),  \
   .size = sizeof(__typeof__(MEMBER(member))), __VA_ARGS__}
#define RANGED(member, use, from, to) KEYED(#member, member, use, from, to, )
#define PLAIN(member, use) RANGED(member, use, 0, INT_MAX)
#define SIGNED(member, use) RANGED(member, use, INT_MIN, INT_MAX)
#define RANK(member, use) RANGED(member, use, 0, SCT_MAX_RANKS)
#define THREAD(member, use)                                                                        \
  KEYED(#member, member, use, SCT_PARALLEL_PHASE, SCT_MAX_THREADS - 1, .form = SCT_AS_THREAD)
#define WORD(member, names)                                                                        \
  KEYED(#member, member, BOTH, 0, SCT_LENGTH(names) - 2, .form = SCT_AS_WORD, .words = (names))
#define NAME(member, use) PLAIN(member, (use) | SCT_NOT_NULL)
#define INDEX(member, list, from)                                                                  \
  {#member, SCT_FIELD_INT, offsetof(OWNER, member), .flags = SCT_PACKED, .least = (from),          \
   .most = INT_MAX, .reference = (list)}
#define STRUCTS(name, member, use, table, count, bytes, ...)                                       \
  {name, SCT_FIELD_STRUCTS, offsetof(OWNER, member), .flags = (use), .most = (count),              \
   .fields = (table), .size = (bytes), __VA_ARGS__}
#define LIST_AS(name, member, use, table, ...)                                                     \
  STRUCTS(name, member, use, table, 0, sizeof(__typeof__(*MEMBER(member).at)), __VA_ARGS__)
#define STRUCT_AS(name, member, use, table, ...)                                                   \
  STRUCTS(name, member, use, table, 1, sizeof MEMBER(member), __VA_ARGS__)
#define ARRAY_AS(name, member, use, table, ...)                                                    \
  STRUCTS(name, member, use, table, SCT_LENGTH(MEMBER(member)), sizeof *MEMBER(member), __VA_ARGS__)
#define LIST(member, use, table) LIST_AS(#member, member, use, table, )
#define STRUCT(member, use, table) STRUCT_AS(#member, member, use, table, )
#define SPREAD(name, member, use)                                                                  \
  STRUCT_AS(name, member, (use) | SCT_REQUIRED, sct_spread_fields, .form = SCT_AS_SPREAD)
#define TOP_RANKS(name, ranks, use)                                                                \
  ARRAY_AS(name, ranks.at /* NOLINT: a member */, use, rank_time_fields, .form = SCT_AS_TOP_RANKS)
#define CODE_IN_JSON STRUCT_AS("code", code, JSON, code_fields, .form = SCT_AS_CODE)
#define RANKING(member, use) STRUCT_AS(#member, member, use, ranking_fields, .complete = count_named)
#define SET(member, of) LIST_AS(#member, member, BOTH_IF_ANY, number_run_fields, .form = (of))

enum {
  COPIED = 0, JSON = SCT_IN_JSON, PACKED = SCT_PACKED, BOTH = JSON | PACKED,
  BOTH_IF_ANY = BOTH | SCT_UNLESS_ZERO, PACKED_SUM = PACKED | SCT_OF_RANKS,
  BOTH_SUM = BOTH | SCT_OF_RANKS
};

#define OWNER struct sct_spread
const struct sct_field sct_spread_fields[] = {
    SIGNED(min, BOTH), SIGNED(max, BOTH), SIGNED(sum, BOTH), RANK(min_rank, BOTH),
    RANK(max_rank, BOTH), PLAIN(count, BOTH), PLAIN(squares, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_pop_inputs
const struct sct_field sct_pop_inputs_fields[] = {
    PLAIN(elapsed, BOTH), PLAIN(cpus, BOTH), PLAIN(useful_sum, BOTH), PLAIN(useful_max, BOTH),
    SIGNED(ideal, BOTH), PLAIN(instructions, BOTH), PLAIN(cycles, BOTH), PLAIN(outside_sum, BOTH),
    PLAIN(outside_max, BOTH), SIGNED(idle, BOTH), PLAIN(overhead, BOTH),
    PLAIN(gpu_wait, BOTH), RANK(busiest_rank, BOTH),
    {0}};
#undef OWNER

static const char *const merge_rules[] = {"sum", "maximum", NULL},
                  *const scopes[] = {"thread", "rank", "node", NULL},
                  *const origins[] = {"libsct", "event", "program", NULL},
                  *const frame_kinds[] = {"function", "operation", "file", "formatting", "place", NULL},
                  *const work_kinds[] = {"timer", "own", "function", "stretch", NULL};

#define OWNER struct sct_metric
const struct sct_field sct_metric_fields[] = {
    NAME(name, BOTH | SCT_REQUIRED), NAME(unit, BOTH), NAME(label, BOTH), PLAIN(inclusive, BOTH),
    PLAIN(internal, BOTH), WORD(merge, merge_rules), WORD(scope, scopes), WORD(origin, origins),
    {0}};
#undef OWNER

#define OWNER struct sct_value
const struct sct_field sct_value_fields[] = {
    INDEX(metric, SCT_TO_METRIC, 0), SIGNED(amount, PACKED),
    SIGNED(min, BOTH), SIGNED(max, BOTH), SIGNED(min_rate, BOTH), SIGNED(max_rate, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_bin
const struct sct_field sct_bin_fields[] = {
    RANGED(size_class, PACKED, 0, 65), RANGED(peers_class, PACKED, 0, 65),
    KEYED("size", size_class, JSON, 0, 65, .form = SCT_AS_CLASS_LIMIT),
    KEYED("peers", peers_class, JSON, 0, 65, .form = SCT_AS_CLASS_LIMIT),
    PLAIN(calls, BOTH), PLAIN(bytes, BOTH), PLAIN(time, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_rank_time
static const struct sct_field rank_time_fields[] = {
    RANK(rank, BOTH), PLAIN(time, BOTH),
    {0}};
#undef OWNER

static void count_least(void *object) {
  struct sct_operation *operation = object;
  operation->least.count = operation->most.count;
}

#define OWNER struct sct_operation
const struct sct_field sct_operation_fields[] = {
    NAME(name, BOTH | SCT_REQUIRED), NAME(role, BOTH), NAME(runtime, BOTH), PLAIN(calls, BOTH),
    PLAIN(bytes, BOTH), SPREAD("time", time, BOTH),
    KEYED("named", most.count, PACKED, 0, SCT_RANKS_OF_OPERATION, ), TOP_RANKS("most", most, BOTH),
    TOP_RANKS("least", least, BOTH), LIST(bins, PACKED, sct_bin_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_call
static const struct sct_field call_fields[] = {
    RANK(rank, BOTH), KEYED("call", number, BOTH, 0, 0, ), PLAIN(at, BOTH),
    PLAIN(seconds, BOTH | SCT_REQUIRED), THREAD(thread, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_bucket
static const struct sct_field bucket_fields[] = {
    RANGED(index, PACKED, 0, SCT_LAST_BUCKET), PLAIN(calls, PACKED),
    {0}};
#undef OWNER

#define OWNER struct sct_interval
static const struct sct_field interval_fields[] = {
    PLAIN(time, PACKED), PLAIN(calls, PACKED), PLAIN(max, PACKED), RANK(max_rank, PACKED),
    {0}};
#undef OWNER

#define OWNER struct sct_history
const struct sct_field sct_history_fields[] = {
    PLAIN(short_calls, BOTH), PLAIN(short_time, BOTH), LIST(buckets, PACKED, bucket_fields),
    STRUCT(first, PACKED, sct_spread_fields), PLAIN(shortest, BOTH), RANK(shortest_rank, BOTH),
    LIST(slowest, BOTH, call_fields), PLAIN(start, PACKED), PLAIN(interval, PACKED),
    LIST(series, PACKED, interval_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_throughput
const struct sct_field sct_throughput_fields[] = {
    NAME(unit, BOTH | SCT_REQUIRED), PLAIN(steps, BOTH), SIGNED(amount, BOTH | SCT_REQUIRED),
    PLAIN(elapsed, BOTH | SCT_REQUIRED), SIGNED(first_amount, BOTH), PLAIN(first_elapsed, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_recent_call
static const struct sct_field recent_call_fields[] = {
    INDEX(path, SCT_TO_PATH, 0), THREAD(thread, PACKED), PLAIN(operation, PACKED), PLAIN(at, PACKED),
    PLAIN(seconds, PACKED), PLAIN(running, PACKED),
    {0}};
#undef OWNER

#define OWNER struct sct_number_run
static const struct sct_field number_run_fields[] = {
    RANK(first, BOTH), RANK(last, BOTH),
    {0}};
#undef OWNER

static void count_named(void *object) {
  struct sct_ranking *ranking = object;
  int ranks = ranking->all.count;
  ranking->most.count = ranks < SCT_LEADING_RANKS ? ranks : SCT_LEADING_RANKS;
}

#define OWNER struct sct_ranking
static const struct sct_field ranking_fields[] = {
    STRUCT(all, BOTH_IF_ANY, sct_spread_fields), KEYED("named", most.count, COPIED, 0, 0, ),
    ARRAY_AS("most", most.at, BOTH_IF_ANY, rank_time_fields, ),
    {0}};
#undef OWNER

#define OWNER struct sct_rank_metric
static const struct sct_field rank_metric_fields[] = {
    INDEX(metric, SCT_TO_METRIC, 0), STRUCT(ranks, PACKED, sct_spread_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_rank_class
const struct sct_field sct_rank_class_fields[] = {
    PLAIN(key, BOTH), PLAIN(program, BOTH), RANK(community, BOTH), RANK(community_size, BOTH),
    PLAIN(operations, BOTH), SET(ranks, SCT_AS_RANK_SET),
    STRUCT(time, BOTH_IF_ANY, sct_spread_fields), STRUCT(busy, BOTH_IF_ANY, sct_spread_fields),
    STRUCT(core_wait, BOTH_IF_ANY, sct_spread_fields), RANKING(starved, BOTH_IF_ANY),
    RANK(runnable_ranks, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_class_times
static const struct sct_field class_times_fields[] = {
    KEYED("kind", rank_class, BOTH, 0, SCT_MOST_RANK_CLASSES - 1, ), PLAIN(calls, BOTH),
    STRUCT(time, BOTH_IF_ANY, sct_spread_fields), STRUCT(all_work, BOTH_IF_ANY, sct_spread_fields),
    RANKING(work, BOTH_IF_ANY), STRUCT(wait, BOTH_IF_ANY, sct_spread_fields),
    STRUCT(io, BOTH_IF_ANY, sct_spread_fields), PLAIN(ideal_wait, BOTH),
    PLAIN(unfollowed_wait, BOTH_IF_ANY),
    STRUCT(instructions, BOTH_IF_ANY, sct_spread_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_code
static const struct sct_field code_fields[] = {
    PLAIN(object, PACKED), PLAIN(build_id, PACKED), PLAIN(offset, PACKED), PLAIN(hot_offset, PACKED),
    PLAIN(name, PACKED), PLAIN(file, PACKED), PLAIN(line, PACKED), PLAIN(unit, PACKED),
    {0}};
#undef OWNER

#define OWNER struct sct_detail
const struct sct_field sct_detail_fields[] = {
    RANGED(kind, PACKED, 0, SCT_DETAIL_KINDS - 1), PLAIN(operation, PACKED), PLAIN(rest, PACKED),
    STRUCT(code, PACKED, code_fields), PLAIN(calls, PACKED), PLAIN(bytes, PACKED),
    RANKING(time, PACKED), SPREAD("time", time.all, JSON), TOP_RANKS("most", time.most, JSON),
    STRUCT_AS("usage", pop_inputs, PACKED, sct_pop_inputs_fields, ),
    {0}};
#undef OWNER

#define OWNER struct sct_detail_row
static const struct sct_field detail_row_fields[] = {
    INDEX(path, SCT_TO_PATH, 0), STRUCT(detail, PACKED, sct_detail_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_frame
const struct sct_field sct_frame_fields[] = {
    CODE_IN_JSON, RANGED(parent, BOTH | SCT_REQUIRED, -1, INT_MAX), WORD(kind, frame_kinds),
    STRUCT(code, PACKED, code_fields), PLAIN(call_file, BOTH_IF_ANY), PLAIN(call_line, BOTH_IF_ANY),
    PLAIN(inlined, BOTH_IF_ANY), PLAIN(samples, BOTH_IF_ANY), PLAIN(calls, BOTH_IF_ANY), PLAIN(bytes, BOTH_IF_ANY),
    PLAIN(computing, BOTH_IF_ANY), PLAIN(mpi, BOTH_IF_ANY), PLAIN(io, BOTH_IF_ANY),
    RANKING(time, PACKED), SPREAD("time", time.all, JSON), TOP_RANKS("most", time.most, JSON),
    RANKING(work, BOTH_IF_ANY),
    {0}};
#undef OWNER

#define OWNER struct sct_stacks_row
static const struct sct_field stacks_row_fields[] = {
    INDEX(path, SCT_TO_PATH, 0), LIST(frames, PACKED, sct_frame_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_delay
const struct sct_field sct_delay_fields[] = {
    CODE_IN_JSON, PLAIN(key, BOTH), PLAIN(parent, BOTH), WORD(kind, work_kinds),
    STRUCT(code, PACKED, code_fields), PLAIN(operation, BOTH_IF_ANY),
    RANKING(work, BOTH | SCT_REQUIRED), SIGNED(waiting, BOTH), SIGNED(chained, BOTH),
    SIGNED(critical, BOTH), PLAIN(error, BOTH_IF_ANY), SET(waiting_ranks, SCT_AS_RANK_SET),
    {0}};
#undef OWNER

#define OWNER struct sct_traffic
static const struct sct_field traffic_fields[] = {
    RANK(from, BOTH), RANK(to, BOTH), PLAIN(messages, BOTH_IF_ANY), PLAIN(bytes, BOTH_IF_ANY),
    PLAIN(crossing_messages, BOTH_IF_ANY), PLAIN(crossing_bytes, BOTH_IF_ANY),
    PLAIN(waiting, BOTH_IF_ANY),
    {0}};
#undef OWNER

#define OWNER struct sct_bar
static const struct sct_field bar_fields[] = {
    RANK(rank, BOTH), PLAIN(depth, BOTH), NAME(timer, BOTH | SCT_REQUIRED), PLAIN(operation, BOTH_IF_ANY),
    PLAIN(begin, BOTH), PLAIN(end, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_arrow
static const struct sct_field arrow_fields[] = {
    RANK(from, BOTH), RANK(to, BOTH), PLAIN(sent, BOTH), PLAIN(received, BOTH),
    PLAIN(awaited, BOTH_IF_ANY),
    {0}};
#undef OWNER

#define OWNER struct sct_replayed
const struct sct_field sct_replayed_fields[] = {
    PLAIN(share, BOTH), PLAIN(windows, BOTH), PLAIN(stopped, BOTH), RANK(block, BOTH),
    LIST(traffic, BOTH, traffic_fields), LIST(bars, BOTH, bar_fields),
    LIST(arrows, BOTH, arrow_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_run
const struct sct_field sct_run_fields[] = {
    PLAIN(program, BOTH), PLAIN(command, BOTH), PLAIN(job, BOTH), PLAIN(started, PACKED),
    PLAIN(elapsed, BOTH), PLAIN(reset, BOTH), PLAIN(unmeasured, BOTH), PLAIN(paused, BOTH),
    PLAIN(interval, PACKED),
    RANGED(ranks, BOTH, 1, SCT_MAX_RANKS), RANGED(threads, BOTH, 1, SCT_MAX_THREADS),
    PLAIN(clock, BOTH), PLAIN(complete, BOTH), PLAIN(processor, BOTH), PLAIN(mpi_library, BOTH),
    PLAIN(mpi, BOTH), PLAIN(openmp, BOTH), PLAIN(threaded, BOTH), PLAIN(pair_cost, BOTH),
    RANGED(longest_name, BOTH, 0, 6 * SCT_MAX_NAME_BYTES),
    PLAIN(sampling_interval, BOTH), PLAIN(unobserved, BOTH), PLAIN(no_ideal, BOTH), PLAIN(no_gpu, BOTH),
    PLAIN(gpu_dropped, BOTH), PLAIN(narrowed, JSON),
    PLAIN(whole_length, JSON), PLAIN(whole_verdict, JSON | SCT_UNLESS_ZERO),
    {0}};
#undef OWNER

#define OWNER struct sct_choices
const struct sct_field sct_choices_fields[] = {
    KEYED("proc_choice", rank, JSON, SCT_REDUCED, SCT_MAX_RANKS, ),
    KEYED("thread_choice", thread, JSON, SCT_REDUCED, SCT_MAX_THREADS, ),
    KEYED("sp_merging", merging, JSON, SCT_MERGED, SCT_APART, ),
    KEYED("eventcounters", events, BOTH, SCT_NO_EVENTS, SCT_EVENT_RATES, ),
    PLAIN(callstats, BOTH), PLAIN(nested, BOTH), PLAIN(timer, JSON),
    {0}};
#undef OWNER

#define OWNER struct sct_attribute
static const struct sct_field attribute_fields[] = {
    NAME(key, PACKED), RANGED(type, PACKED, SCT_INT, SCT_STRING), SIGNED(integer, PACKED),
    SIGNED(real, PACKED), PLAIN(text, PACKED),
    {0}};
#undef OWNER

#define OWNER struct sct_context
const struct sct_field sct_context_fields[] = {
    NAME(name, BOTH), RANK(group, BOTH), RANGED(size, BOTH, 1, SCT_MAX_RANKS),
    RANK(ranks, BOTH_SUM), RANK(first_rank, BOTH_SUM), RANGED(last_rank, BOTH_SUM, -1, SCT_MAX_RANKS),
    PLAIN(thread_sum, BOTH_SUM), PLAIN(order, BOTH_SUM),
    {0}};
#undef OWNER

#define OWNER struct sct_path
const struct sct_field sct_path_fields[] = {
    NAME(name, PACKED), INDEX(context, SCT_TO_CONTEXT, 0), INDEX(parent, SCT_TO_PATH, -1),
    KEYED("ranks", time.count, JSON, 1, SCT_MAX_RANKS, ), STRUCT(time, PACKED_SUM, sct_spread_fields),
    PLAIN(calls, BOTH_SUM), PLAIN(running, BOTH_SUM), PLAIN(unstopped, BOTH_SUM),
    PLAIN(self, BOTH_SUM), PLAIN(thread_time, BOTH_SUM), PLAIN(even_time, BOTH_SUM),
    PLAIN(slowest_host, BOTH_SUM), PLAIN(busiest_host, BOTH_SUM),
    RANGED(slowest_thread, BOTH_SUM, SCT_SERIAL_PHASE, SCT_MAX_THREADS),
    RANK(first_rank, BOTH_SUM), PLAIN(order, BOTH_SUM), LIST(values, PACKED_SUM, sct_value_fields),
    STRUCT_AS("usage", pop_inputs, PACKED_SUM, sct_pop_inputs_fields, ),
    LIST_AS("operations", operations, PACKED_SUM, sct_operation_fields, .complete = count_least),
    LIST(history, PACKED_SUM, sct_history_fields),
    LIST_AS("parts", class_times, BOTH_SUM | SCT_UNLESS_ZERO, class_times_fields, ),
    LIST(details, PACKED_SUM, sct_detail_fields), LIST(frames, PACKED_SUM, sct_frame_fields),
    LIST(delays, PACKED_SUM, sct_delay_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_reduced_counter
static const struct sct_field reduced_counter_fields[] = {
    INDEX(metric, SCT_TO_METRIC, 0), STRUCT(values, PACKED, sct_spread_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_reduced_row
static const struct sct_field reduced_row_fields[] = {
    NAME(name, PACKED), INDEX(context, SCT_TO_CONTEXT, 0), THREAD(thread, PACKED),
    STRUCT(time, PACKED, sct_spread_fields), LIST(counters, PACKED, reduced_counter_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_occupancy_word
static const struct sct_field occupancy_word_fields[] = {
    PLAIN(kernels, PACKED), PLAIN(active, PACKED),
    {0}};
#undef OWNER

#define OWNER struct sct_occupancy
static const struct sct_field occupancy_fields[] = {
    PLAIN(first, PACKED), PLAIN(spacing, PACKED), PLAIN(end, PACKED),
    ARRAY_AS("words", words, PACKED, occupancy_word_fields, ),
    {0}};
#undef OWNER

#define OWNER struct sct_device
static const struct sct_field device_fields[] = {
    NAME(id, BOTH), RANK(ranks, BOTH), PLAIN(kernel_time, BOTH), PLAIN(active_time, BOTH),
    STRUCT(occupancy, PACKED, occupancy_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_host
const struct sct_field sct_host_fields[] = {
    NAME(name, BOTH), RANK(ranks, BOTH), RANK(first_rank, BOTH), PLAIN(time, BOTH),
    LIST(values, PACKED, sct_value_fields), STRUCT_AS("usage", pop_inputs, PACKED, sct_pop_inputs_fields, ),
    SET(members, SCT_AS_RANK_SET), SET(cpus, SCT_AS_CPU_SET), PLAIN(threads, BOTH),
    STRUCT(work, BOTH_IF_ANY, sct_spread_fields), LIST(per_rank, PACKED, rank_metric_fields),
    LIST(devices, BOTH_IF_ANY, device_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_note
const struct sct_field sct_note_fields[] = {
    NAME(text, BOTH), RANK(ranks, BOTH), RANK(first_rank, BOTH),
    {0}};
#undef OWNER

#define OWNER struct sct_profile
const struct sct_field sct_profile_fields[] = {
    STRUCT(run, PACKED, sct_run_fields), STRUCT(choices, PACKED, sct_choices_fields),
    LIST(attributes, PACKED, attribute_fields), LIST(notes, PACKED, sct_note_fields),
    LIST(contexts, PACKED, sct_context_fields), LIST(paths, PACKED, sct_path_fields),
    LIST(reduced_rows, PACKED_SUM, reduced_row_fields), LIST(hosts, PACKED_SUM, sct_host_fields),
    LIST(throughputs, PACKED, sct_throughput_fields),
    LIST_AS("kinds", rank_classes, PACKED_SUM, sct_rank_class_fields, ),
    LIST(per_rank, PACKED_SUM, rank_metric_fields), STRUCT(replayed, PACKED_SUM, sct_replayed_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_row
const struct sct_field sct_row_fields[] = {
    INDEX(path, SCT_TO_PATH, 0),
    KEYED("thread", thread, BOTH, SCT_SERIAL_PHASE, SCT_MAX_THREADS - 1, .form = SCT_AS_THREAD),
    PLAIN(calls, BOTH), PLAIN(time, BOTH | SCT_REQUIRED), PLAIN(min, BOTH), PLAIN(max, BOTH),
    PLAIN(running, BOTH), RANGED(timer, BOTH, -1, SCT_MAX_TIMERS), PLAIN(running_for, BOTH_IF_ANY),
    PLAIN(enclosed, BOTH_IF_ANY), PLAIN(unstopped, BOTH_IF_ANY),
    LIST(values, PACKED, sct_value_fields), LIST(history, PACKED, sct_history_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_operation_row
const struct sct_field sct_operation_row_fields[] = {
    INDEX(path, SCT_TO_PATH, 0), NAME(name, BOTH | SCT_REQUIRED), NAME(role, BOTH | SCT_REQUIRED),
    NAME(runtime, BOTH), STRUCT_AS("bin", bin, BOTH, sct_bin_fields, .form = SCT_AS_MEMBERS),
    {0}};
#undef OWNER

#define OWNER struct sct_membership
static const struct sct_field membership_fields[] = {
    INDEX(context, SCT_TO_CONTEXT, 0), RANK(rank, PACKED),
    {0}};
#undef OWNER

static const struct sct_field name_fields[] = {
    {"name", SCT_FIELD_TEXT, .flags = PACKED | SCT_NOT_NULL}, {0}};

#define OWNER struct sct_process
const struct sct_field sct_process_fields[] = {
    RANK(rank, BOTH), PLAIN(host, BOTH), RANGED(threads, BOTH, 1, SCT_MAX_THREADS),
    RANGED(team, BOTH, 1, SCT_MAX_THREADS), RANGED(usual_team, BOTH, 0, SCT_MAX_THREADS),
    PLAIN(elapsed, BOTH), PLAIN(observed, BOTH),
    PLAIN(program, BOTH), RANK(community, BOTH), RANK(community_size, BOTH),
    SET(cpus, SCT_AS_CPU_SET), LIST(values, PACKED, sct_value_fields),
    PLAIN(ideal, BOTH), LIST(timers, PACKED, name_fields), LIST(memberships, PACKED, membership_fields),
    LIST(rows, PACKED, sct_row_fields), LIST(worker_rows, PACKED, sct_row_fields),
    LIST(operations, PACKED, sct_operation_row_fields), LIST(recent_calls, PACKED, recent_call_fields),
    LIST(details, PACKED, detail_row_fields), LIST(stacks, PACKED, stacks_row_fields),
    LIST(devices, BOTH_IF_ANY, device_fields),
    {0}};
#undef OWNER

#define OWNER struct sct_gain
static const struct sct_field gain_fields[] = {
    NAME(name, PACKED), PLAIN(self, PACKED), PLAIN(calls, PACKED),
    {0}};
#undef OWNER

#define OWNER struct sct_snapshot
const struct sct_field sct_snapshot_fields[] = {
    RANGED(occasion, PACKED, SCT_ON_TIME, SCT_OCCASIONS - 1), PLAIN(began, PACKED),
    PLAIN(taken, PACKED), PLAIN(interval, PACKED), PLAIN(in_mpi, PACKED), PLAIN(window, PACKED),
    LIST(gains, PACKED, gain_fields), STRUCT(profile, PACKED, sct_profile_fields),
    STRUCT(process, PACKED, sct_process_fields),
    {0}};
#undef OWNER
/* clang-format on */

/* Every SCT_ARRAY has this layout. It is copied, as C lets no pointer see it as this type. */
typedef SCT_ARRAY(char) any_array;

static any_array array_in(const struct sct_field *field, const void *object) {
  any_array array;
  memcpy(&array, (const char *)object + field->offset, sizeof array);
  return array;
}

struct sct_structs sct_structs_of(const struct sct_field *field, const void *object) {
  if (field->most) return (struct sct_structs){(char *)object + field->offset, (size_t)field->most};
  any_array array = array_in(field, object);
  return (struct sct_structs){array.at, array.count};
}

static bool is_all_zeros(const char *bytes, size_t size) {
  return !*bytes && memcmp(bytes, bytes + 1, size - 1) == 0;
}

struct sct_structs sct_structs_in_use(const struct sct_field *field, const void *object) {
  struct sct_structs structs = sct_structs_of(field, object);
  while (field->most && structs.count &&
         is_all_zeros(structs.at + (structs.count - 1) * field->size, field->size))
    structs.count--;
  return structs;
}

void *sct_structs_push(const struct sct_field *field, void *object) {
  any_array array = array_in(field, object);
  void *added = sct_array_extend((void *)&array.at, &array.count, &array.room, 1, field->size);
  memcpy((char *)object + field->offset, &array, sizeof array);
  return added;
}

void sct_structs_pop(const struct sct_field *field, void *object) {
  any_array array = array_in(field, object);
  array.count--;
  memcpy((char *)object + field->offset, &array, sizeof array);
}

/* NOLINTNEXTLINE(misc-no-recursion): the tables nest a few levels deep. */
void sct_free_lists(const struct sct_field *fields, const void *object) {
  for (const struct sct_field *field = fields; field->key; field++) {
    if (field->type != SCT_FIELD_STRUCTS || !(field->flags & SCT_PACKED)) continue;
    struct sct_structs structs = sct_structs_of(field, object);
    for (size_t i = 0; i < structs.count; i++)
      sct_free_lists(field->fields, structs.at + i * field->size);
    if (!field->most) free(structs.at);
  }
}

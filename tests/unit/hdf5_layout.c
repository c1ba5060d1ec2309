/* What scripts find in our HDF5 files, read with HDF5 alone. */
#include "formats/table.h"
#include "profile/ranks.h"
#include "unit.h"

#include <hdf5.h>
#include <math.h>
#include <unistd.h>

static struct sct_stored stored;
static struct sct_profile *const profile = &stored.profile;
static hid_t file;

static void begin(int ranks, int threads) {
  *profile = sct_profile_empty();
  profile->run.ranks = ranks;
  profile->run.mpi = ranks > 1;
  profile->run.threads = threads ? threads : 1;
  profile->run.threaded = profile->run.openmp = threads > 0;
  for (int rank = 0; rank < ranks; rank++)
    *SCT_PUSH(stored.processes) = (struct sct_process){.rank = rank, .threads = 1, .team = 1};
}

static int add_context(const char *name, int first, int size) {
  int context = sct_profile_context(profile, name, first);
  profile->contexts.at[context].size = size;
  for (int i = 0; i < size; i++)
    *SCT_PUSH(stored.processes.at[first + i].memberships) = (struct sct_membership){context, i};
  return context;
}

/* One call, in a timer that the rank creates unless it has one of that name. */
static struct sct_row *add_row(int rank, int thread, int path, double time) {
  struct sct_process *process = &stored.processes.at[rank];
  const char *name = profile->paths.at[path].name;
  size_t timer = 0;
  while (timer < process->timers.count && process->timers.at[timer] != name) timer++;
  if (timer == process->timers.count) *SCT_PUSH(process->timers) = name;
  struct sct_row *row = SCT_PUSH(process->rows);
  *row = (struct sct_row){path, (int)timer, thread, .calls = 1, .time = time, time, time};
  return row;
}

static int top(int context, const char *name) {
  return sct_profile_path(profile, context, -1, name);
}

static void write_and_open(void) {
  SCT_EACH (process, stored.processes) {
    sct_process_sort(profile, process);
    sct_fold_process(profile, process);
  }
  char *name = sct_format("hdf5-layout-%d.h5", getpid());
  struct sct_view view = sct_stored_view(&stored);
  ck_assert(sct_write_to_file(sct_writer_named("hdf5"), &view, name, false));
  file = H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT);
  unlink(name);
  free(name);
  sct_stored_free(&stored);
}

/* A dataset as "2x1x2 i4: 1 0 0 1", or with 's' and each string in brackets. */
static const char *dump(const char *name) {
  static char text[1 << 14], values[1 << 14];
  hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
  ck_assert_msg(dataset >= 0, "no %.200s", name);
  hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
  hsize_t size[3];
  char *end = text;
  for (int i = 0, count = H5Sget_simple_extent_dims(space, size, NULL); i < count; i++)
    end += sprintf(end, "%s%d", i ? "x" : "", (int)size[i]);
  bool strings = H5Tget_class(type) == H5T_STRING;
  size_t width = H5Tget_size(type);
  end += sprintf(end, " %c%zu:",
                 strings                           ? 's'
                 : H5Tget_class(type) == H5T_FLOAT ? 'f'
                                                   : 'i',
                 width);
  ck_assert(!H5Dread(dataset, strings ? type : H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, 0, values));
  for (size_t i = 0; i < (size_t)H5Sget_simple_extent_npoints(space); i++) {
    double number = 0;
    if (!strings) memcpy(&number, values + i * sizeof number, sizeof number);
    end += strings ? sprintf(end, " [%s]", values + i * width) : sprintf(end, " %.12g", number);
  }
  return text;
}

START_TEST(ranks_keep_their_own_timers_and_threads) {
  begin(3, 2);
  add_context("m", 0, 3);
  add_row(0, SCT_SERIAL_PHASE, top(0, "a"), 1);
  add_row(0, 1, top(0, "bb"), 2);
  add_row(1, 0, top(0, "bb"), 3);
  write_and_open();
  ck_assert_str_eq(dump("m/timer_names"), "3x2 s3: [a] [bb] [bb] [] [] []");
  ck_assert_str_eq(dump("m/time/timer_tsum"), "3x3x2 f8: 0 0 0 2 1 0 3 0 0 0 0 0 0 0 0 0 0 0");
  ck_assert_str_eq(dump("m/time/timer_cnum"), "3x3x2 i4: 0 0 0 1 1 0 1 0 0 0 0 0 0 0 0 0 0 0");
  ck_assert(!H5Lexists(file, "m/time/timer_tmin", 0) && !H5Lexists(file, "m/eventcounter", 0));
}
END_TEST

START_TEST(a_serial_run_without_timers_has_empty_arrays) {
  begin(1, 0);
  add_context("m", 0, 1);
  write_and_open();
  ck_assert_str_eq(dump("m/time/timer_tsum"), "1x1x0 f8:");
  ck_assert_int_eq(H5Aexists(file, "hosts") + H5Aexists(file, "number of OpenMP threads"), 0);
}
END_TEST

START_TEST(callers_are_summed_and_counts_widen) {
  begin(1, 0);
  add_context("m", 0, 1);
  profile->choices.callstats = true;
  add_row(0, SCT_SERIAL_PHASE, top(0, "a"), 9);
  add_row(0, SCT_SERIAL_PHASE, sct_profile_path(profile, 0, top(0, "a"), "x"), 2)->calls =
      INT32_MAX;
  add_row(0, SCT_SERIAL_PHASE, top(0, "x"), 3);
  write_and_open();
  ck_assert_str_eq(dump("m/time/timer_cnum"), "1x1x2 i8: 1 2147483648");
  ck_assert_str_eq(dump("m/time/timer_tsum"), "1x1x2 f8: 9 5");
  ck_assert_str_eq(dump("m/time/timer_tmin"), "1x1x2 f8: 9 2");
  ck_assert_str_eq(dump("m/time/timer_tmax"), "1x1x2 f8: 9 3");
  ck_assert_str_eq(dump("m/efficiency/names"), "3 s2: [a] [x] [x]");
  ck_assert_str_eq(dump("m/efficiency/parents"), "3 i4: -1 0 -1");
  ck_assert_str_eq(dump("m/efficiency/parallel"), "3 f8: nan nan nan");
}
END_TEST

START_TEST(efficiencies_are_plain_datasets) {
  begin(2, 0);
  add_context("m", 0, 2);
  for (int rank = 0; rank < 2; rank++) {
    struct sct_row *row = add_row(rank, SCT_SERIAL_PHASE, top(0, SCT_PROGRAM_TIMER), 8);
    row->timer = -1;
    *SCT_PUSH(row->values) = sct_value_of(SCT_MPI_TIME, 6 * rank);
    stored.processes.at[rank].observed = true;
    stored.processes.at[rank].timers.at[0] = sct_intern(profile, "unused");
  }
  write_and_open();
  ck_assert_str_eq(dump("m/timer_names"), "2x2 s10: [unused] [(program)] [unused] [(program)]");
  ck_assert_str_eq(dump("m/efficiency/load_balance"), "1 f8: 0.625");
  ck_assert_str_eq(dump("m/efficiency/communication"), "1 f8: 1");
}
END_TEST

START_TEST(counters_have_sums_or_rates_with_extremes) {
  static const char *const expected[][3] = {{"", "12 0", "5 0"}, {" (rate)", "3 0", "2 0"}};
  begin(1, 0);
  add_context("m", 0, 1);
  profile->choices.callstats = true;
  profile->choices.events = _i ? SCT_EVENT_RATES : SCT_EVENT_COUNTS;
  struct sct_value measured = {sct_profile_counter(profile, "cpu/cycles", true), 12, 5, 7, 2, 4};
  sct_values_add(&profile->metrics, &add_row(0, SCT_SERIAL_PHASE, top(0, "a"), 4)->values,
                 &measured);
  add_row(0, SCT_SERIAL_PHASE, top(0, "b"), 0);
  write_and_open();
  char name[64];
  snprintf(name, sizeof name, "m/eventcounter/cpu_cycles%s", expected[_i][0]);
  assert_contains(dump(name), expected[_i][1]);
  snprintf(name, sizeof name, "m/eventcounter/cpu_cycles%s min", expected[_i][0]);
  assert_contains(dump(name), expected[_i][2]);
  snprintf(name, sizeof name, "m/eventcounter/cpu_cycles%s max", expected[_i][0]);
  assert_contains(dump(name), _i ? ": 4 0" : ": 7 0");
}
END_TEST

START_TEST(contexts_of_one_name_each_get_a_group) {
  begin(3, 0);
  add_context("m", 0, 3);
  int first = add_context("ice", 0, 1), second = add_context("ice", 1, 2);
  add_row(0, SCT_SERIAL_PHASE, top(first, "a"), 1);
  add_row(2, SCT_SERIAL_PHASE, top(second, "a"), 2);
  write_and_open();
  ck_assert_str_eq(dump("ice/time/timer_tsum"), "1x1x1 f8: 1");
  ck_assert_str_eq(dump("ice (rank 1)/time/timer_tsum"), "2x1x1 f8: 0 2");
  ck_assert_str_eq(dump("ice (rank 1)/ranks"), "2 i4: 1 2");
}
END_TEST

START_TEST(any_name_is_written) {
  static char longest[SCT_MAX_NAME_BYTES + 1], path[sizeof longest + 32];
  memset(longest, 'x', SCT_MAX_NAME_BYTES);
  const char *names[][2] = {
      {"a/b", "a_b"},      {"a_b", "a_b (rank 0)"},
      {"a_b/", "a_b_"},    {".", "_"},
      {"/", "_ (rank 0)"}, {"..", ".."},
      {"Föhn", "Föhn"},    {"report_attributes", "report_attributes (rank 0)"},
      {longest, longest}};
  begin(1, 0);
  for (size_t i = 0; i < SCT_LENGTH(names); i++)
    add_row(0, SCT_SERIAL_PHASE, top(add_context(names[i][0], 0, 1), longest), (double)i);
  *sct_profile_attribute(profile, longest) =
      (struct sct_attribute){longest, SCT_STRING, .text = ""};
  write_and_open();
  for (size_t i = 0; i < SCT_LENGTH(names); i++) {
    snprintf(path, sizeof path, "%s/time/timer_tsum", names[i][1]);
    ck_assert_int_eq(strrchr(dump(path), ' ')[1], '0' + (int)i);
  }
  ck_assert(strstr(dump("a_b/timer_names"), longest));
  ck_assert_int_gt(H5Aexists_by_name(file, "report_attributes", longest, H5P_DEFAULT), 0);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, ranks_keep_their_own_timers_and_threads);
  tcase_add_test(tests, a_serial_run_without_timers_has_empty_arrays);
  tcase_add_test(tests, callers_are_summed_and_counts_widen);
  tcase_add_test(tests, efficiencies_are_plain_datasets);
  tcase_add_loop_test(tests, counters_have_sums_or_rates_with_extremes, 0, 2);
  tcase_add_test(tests, contexts_of_one_name_each_get_a_group);
  tcase_add_test(tests, any_name_is_written);
}

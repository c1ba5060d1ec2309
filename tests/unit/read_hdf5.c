/* Reading files in SCT 1.0's layout, which the tests make themselves, and refusing others. */
#include "formats/hdf5/output.h"
#include "formats/table.h"
#include "unit.h"

#include <math.h>
#include <unistd.h>

static char name[64];
static struct sct_h5 file;
static struct sct_stored stored;

static void create_file(void) {
  snprintf(name, sizeof name, "read-hdf5-%d.h5", getpid());
  file.id = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  stored.profile = sct_profile_empty();
}

/* The reader's message, or "". */
static const char *read_file(void) {
  static char *error;
  ck_assert_int_eq(file.error, 0);
  ck_assert_int_ge(H5Fclose(file.id), 0);
  capture_stderr();
  error = sct_read_hdf5(&stored, name);
  unlink(name);
  ck_assert_str_eq(captured_stderr(), "");
  return error ? error : "";
}

/* Replaces a dataset, and leaves it unwritten without `values`. */
static void put(const char *path, hid_t type, struct sct_h5_shape shape, const void *values) {
  hid_t links = H5Pcreate(H5P_LINK_CREATE),
        space = H5Screate_simple(shape.dimensions, shape.size, 0);
  H5Pset_create_intermediate_group(links, true);
  H5E_BEGIN_TRY { H5Ldelete(file.id, path, H5P_DEFAULT); }
  H5E_END_TRY;
  hid_t dataset = H5Dcreate2(file.id, path, type, space, links, H5P_DEFAULT, H5P_DEFAULT);
  if (values) sct_h5_write(&file, dataset, type, 0, shape.size[0], values);
  ck_assert_int_ge(H5Dclose(dataset), 0);
}

/* Every rank has the timers "idle", unused, and "work", which takes 1, 2, 3... seconds in the
 * order of the array. */
static void put_context(const char *context, hsize_t ranks, hsize_t phases) {
  static const char names[][5] = {"idle", "work", "idle", "work"};
  static const double times[] = {0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6};
  static const int calls[] = {0, 7, 0, 7, 0, 7, 0, 7, 0, 7, 0, 7};
  struct sct_h5_shape shape = {3, {ranks, phases, 2}};
  char path[64];
  snprintf(path, sizeof path, "%s/timer_names", context);
  put(path, sct_h5_text_type(&file, sizeof *names), (struct sct_h5_shape){2, {ranks, 2}}, names);
  snprintf(path, sizeof path, "%s/time/timer_tsum", context);
  put(path, H5T_NATIVE_DOUBLE, shape, times);
  snprintf(path, sizeof path, "%s/time/timer_cnum", context);
  put(path, H5T_NATIVE_INT, shape, calls);
}

START_TEST(all_four_program_modes) {
  bool mpi = _i & 1, openmp = _i & 2;
  static const double longest[] = {1, 2, 3 + 2, 6 + 5};
  if (mpi) sct_h5_int_attribute(&file, file.id, "number of MPI tasks", 2);
  if (mpi)
    sct_h5_attribute(&file, file.id, "hosts", sct_h5_text_type(&file, 3),
                     (struct sct_h5_shape){1, {2}}, "n0\0n1");
  if (openmp) sct_h5_int_attribute(&file, file.id, "number of OpenMP threads", 2);
  put_context("model", mpi ? 2 : 1, openmp ? 3 : 1);
  ck_assert_str_eq(read_file(), "");
  const struct sct_profile *profile = &stored.profile;
  ck_assert(profile->run.mpi == mpi && profile->run.threaded == openmp);
  ck_assert_int_eq(profile->paths.count, 1);
  ck_assert_str_eq(profile->paths.at->name, "work");
  assert_near(profile->paths.at->time.max, longest[_i]);
  ck_assert_int_eq(profile->paths.at->calls, 7L * (mpi ? 2 : 1) * (openmp ? 3 : 1));
  ck_assert_pstr_eq(profile->paths.at->slowest_host, mpi ? "n1" : NULL);
  ck_assert_int_eq(profile->paths.at->pop_inputs.cpus, 0);
  ck_assert_int_eq(stored.processes.at->timers.count, 2);
}
END_TEST

START_TEST(contexts_attributes_rates_and_wrapped_counts) {
  const struct sct_h5_shape shape = {3, {1, 1, 2}};
  sct_h5_int_attribute(&file, file.id, "number of MPI tasks", 2);
  put_context("ocean", 2, 1);
  put_context("ice", 1, 1);
  put("ice/time/timer_tsum", H5T_NATIVE_DOUBLE, shape, (double[]){0, 4});
  put("ice/time/timer_cnum", H5T_NATIVE_INT, shape, (int[]){0, INT32_MIN});
  put("ice/eventcounter/PAPI_TOT_INS (rate)", H5T_NATIVE_DOUBLE, shape, (double[]){NAN, 50});
  put("ice/eventcounter/PAPI_TOT_INS (rate) max", H5T_NATIVE_DOUBLE, shape, (double[]){0, 60});
  hid_t group = sct_h5_group(&file, file.id, "report_attributes");
  sct_h5_attribute(&file, group, "cfl", H5T_NATIVE_FLOAT, (struct sct_h5_shape){0}, &(float){0.5F});
  H5Gclose(group);
  group = sct_h5_group(&file, file.id, "sct_internal_attributes");
  sct_h5_text_attribute(&file, group, "sct start time", "2019-01-31 23:58:00");
  sct_h5_text_attribute(&file, group, "sct stop time", "2019-02-01 00:01:00");
  H5Gclose(group);
  ck_assert_str_eq(read_file(), "");
  const struct sct_profile *profile = &stored.profile;
  ck_assert_str_eq(profile->contexts.at->name, "ocean");
  assert_near(profile->run.elapsed, 180);
  ck_assert(profile->attributes.at->type == SCT_FLOAT && profile->attributes.at->real == 0.5);
  ck_assert_int_eq(profile->metrics.count, 1);
  ck_assert_str_eq(profile->metrics.at->name, "PAPI_TOT_INS");
  const struct sct_path *path = &profile->paths.at[sct_profile_find_path(profile, 1, -1, "work")];
  ck_assert_uint_eq(path->calls, 1U << 31);
  assert_near(path->values.at->amount, 200);
  assert_near(path->values.at->max_rate, 60);
  assert_contains(profile->notes.at->text, "which ranks a context ran on");
}
END_TEST

START_TEST(a_file_of_another_program) {
  put("temperature", H5T_NATIVE_DOUBLE, (struct sct_h5_shape){1, {1}}, &(double){273});
  const char *message = read_file();
  assert_contains(message, "not one that SCT wrote");
}
END_TEST

START_TEST(a_newer_format) {
  hid_t group = sct_h5_group(&file, file.id, "sct_internal_attributes");
  sct_h5_int_attribute(&file, group, "sct format version", 2);
  H5Gclose(group);
  const char *message = read_file();
  assert_contains(message, "format version 2");
}
END_TEST

START_TEST(a_file_that_is_cut_short) {
  put_context("m", 1, 1);
  H5Fclose(file.id);
  ck_assert_int_eq(truncate(name, 1000), 0);
  char *message = sct_read_hdf5(&stored, name);
  unlink(name);
  assert_contains(message, "cut short");
  free(message);
}
END_TEST

static const struct {
  struct sct_h5_shape shape;
  double value;
  const char *message;
} bad_times[] = {
    {{3, {1, 1, 3}}, 1, "/m/time/timer_tsum: differs in shape"},
    {{2, {1, 2}}, 1, "/m/time/timer_tsum: should be a 3-dimensional array"},
    {{3, {1 << 20, 1 << 10, 1 << 10}}, 0, "/m/time/timer_tsum: claims far more values"},
    {{3, {1, 1, 2}}, -1, "/m/time/timer_tsum: -1 is not a time"},
    {{3, {1, 1, 2}}, NAN, "/m/time/timer_tsum: nan is not a time"},
};

START_TEST(a_bad_array_is_named) {
  double values[3] = {bad_times[_i].value};
  put_context("m", 1, 1);
  put("m/time/timer_tsum", H5T_NATIVE_DOUBLE, bad_times[_i].shape, *values != 0 ? values : NULL);
  const char *message = read_file();
  assert_contains(message, bad_times[_i].message);
}
END_TEST

START_TEST(a_link_is_not_followed) {
  put_context("m", 1, 1);
  H5Lmove(file.id, "m/time/timer_cnum", file.id, "moved", H5P_DEFAULT, H5P_DEFAULT);
  H5Lcreate_external(name, "moved", file.id, "m/time/timer_cnum", H5P_DEFAULT, H5P_DEFAULT);
  const char *message = read_file();
  ck_assert_str_eq(message, "/m/time/timer_cnum: is missing");
}
END_TEST

START_TEST(an_absurd_number_of_ranks) {
  put_context("m", 2, 1);
  sct_h5_int_attribute(&file, file.id, "number of MPI tasks", _i ? 1 : INT32_MAX);
  const char *message = read_file();
  assert_contains(message, _i ? "more ranks than" : "should be a whole number from 1 to");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, create_file, NULL);
  tcase_add_loop_test(tests, all_four_program_modes, 0, 4);
  tcase_add_test(tests, contexts_attributes_rates_and_wrapped_counts);
  tcase_add_test(tests, a_file_of_another_program);
  tcase_add_test(tests, a_newer_format);
  tcase_add_test(tests, a_file_that_is_cut_short);
  tcase_add_loop_test(tests, a_bad_array_is_named, 0, SCT_LENGTH(bad_times));
  tcase_add_test(tests, a_link_is_not_followed);
  tcase_add_loop_test(tests, an_absurd_number_of_ranks, 0, 2);
}

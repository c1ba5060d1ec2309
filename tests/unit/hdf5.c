/* The HDF5 writer inside a program: large jobs, failures, and the program's own use of HDF5. */
#include "formats/table.h"
#include "made_up_job.h"
#include "unit.h"

#include <errno.h>
#include <hdf5.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "hdf5-test-XXXXXX", file[64];
static struct sct_profile profile;

static void make_folder(void) {
  ck_assert(mkdtemp(folder));
  snprintf(file, sizeof file, "%s/out.h5", folder);
}

static void remove_folder(void) {
  unlink(file);
  ck_assert_msg(rmdir(folder) == 0, "a draft was left behind");
  sct_profile_free(&profile);
}

static bool write_file(const struct sct_view *view) {
  return sct_write_to_file(sct_writer_named("hdf5"), view, file, false);
}

static void assert_reads_back(int ranks, int timers) {
  struct sct_stored stored = {.profile = sct_profile_empty()};
  char *error = sct_read_hdf5(&stored, file);
  ck_assert_msg(!error, "%s", error);
  assert_near(stored.profile.run.elapsed, 1e5);
  ck_assert_int_eq(stored.profile.paths.count, timers);
  ck_assert_int_eq(stored.processes.count, ranks);
  int top = sct_profile_find_path(&stored.profile, 0, -1, "timer 0");
  int path = sct_profile_find_path(&stored.profile, 0, top, "timer 2");
  ck_assert(top >= 0 && path >= 0);
  ck_assert_int_eq(stored.profile.paths.at[path].calls, 3 * (uint64_t)ranks);
  assert_near(stored.profile.paths.at[path].time.max, made_up_time(ranks - 1, 2));
  const struct sct_process *last = &stored.processes.at[ranks - 1];
  ck_assert_int_eq(last->rows.count, timers);
  ck_assert_int_eq(last->rows.at[path].path, path);
  assert_near(last->rows.at[path].time, made_up_time(ranks - 1, 2));
  ck_assert_str_eq(last->host, profile.names.texts.at[profile.names.texts.count - 1]);
  sct_stored_free(&stored);
}

START_TEST(a_job_too_large_for_json_rows_keeps_its_tree_ranks_and_hosts) {
  struct sct_view view = made_up_job(&profile, 4096, 30);
  ck_assert(write_file(&view));
  assert_reads_back(4096, 30);
  hid_t id = H5Fopen(file, H5F_ACC_RDONLY, H5P_DEFAULT), hosts = H5Aopen(id, "hosts", H5P_DEFAULT);
  ck_assert_uint_gt(H5Aget_storage_size(hosts), 1 << 16);
  hid_t json = H5Dopen2(id, "sct_internal_attributes/profile", H5P_DEFAULT);
  ck_assert_int_lt(H5Sget_simple_extent_npoints(H5Dget_space(json)), 1 << 20);
}
END_TEST

START_TEST(ten_thousand_timers_read_back) {
  struct sct_view view = made_up_job(&profile, 2, 10000);
  ck_assert(write_file(&view));
  assert_reads_back(2, 10000);
}
END_TEST

static herr_t count_errors(hid_t stack, void *count) {
  (void)stack;
  ++*(int *)count;
  return 0;
}

START_TEST(a_disk_that_fills_at_any_point_fails_quietly) {
  struct sct_view view = made_up_job(&profile, 64, 40);
  struct stat whole;
  ck_assert(write_file(&view) && stat(file, &whole) == 0 && unlink(file) == 0);
  capture_stderr();
  signal(SIGXFSZ, SIG_IGN);
  struct rlimit before;
  getrlimit(RLIMIT_FSIZE, &before);
  for (int step = 0; step <= 20; step++) {
    /* Check writes files too, so nothing is asserted under the limit. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(whole.st_size - 1) * step / 20, before.rlim_max});
    int error = write_file(&view) ? 0 : errno;
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(error, EFBIG);
    ck_assert_int_ne(access(file, F_OK), 0);
    ck_assert_int_eq(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
  }
  ck_assert(write_file(&view));
  /* This is what runs at exit. */
  ck_assert_int_ge(H5close(), 0);
  ck_assert_str_eq(captured_stderr(), "");
}
END_TEST

static bool lose_the_ranks(const struct sct_view *view, int context, sct_visitor *visit,
                           void *data) {
  static int passes;
  if (++passes > 1) sct_alloc(SIZE_MAX / 4, 1);
  return visit_made_up_ranks(view, context, visit, data);
}

START_TEST(running_out_of_memory_leaves_nothing_open) {
  allow_leaks(); /* a report that runs out of memory loses what only its stack pointed to */
  struct sct_view view = made_up_job(&profile, 2, 3);
  view.each_process = lose_the_ranks;
  int error = write_file(&view) ? 0 : errno;
  ck_assert_int_eq(error, ENOMEM);
  ck_assert_int_eq(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}
END_TEST

START_TEST(a_failing_call_leaves_the_programs_own_hdf5_alone) {
  int errors = 0;
  H5Eset_auto2(H5E_DEFAULT, count_errors, &errors);
  hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_core(access, 1 << 16, false);
  hid_t own = H5Fcreate("own", H5F_ACC_TRUNC, H5P_DEFAULT, access);
  ck_assert_int_lt(H5Gopen2(own, "absent", H5P_DEFAULT), 0);
  ssize_t depth = H5Eget_num(H5E_DEFAULT);

  struct sct_view view = made_up_job(&profile, 2, 3);
  /* HDF5 refuses a second attribute of one name. */
  struct sct_attribute twin = *sct_profile_attribute(&profile, "twin");
  *SCT_PUSH(profile.attributes) = twin;
  int error = write_file(&view) ? 0 : errno;
  ck_assert_int_eq(error, EIO);

  ck_assert_int_eq(errors, 1);
  ck_assert(depth > 0 && H5Eget_num(H5E_DEFAULT) == depth);
  ck_assert_int_lt(H5Gopen2(own, "absent", H5P_DEFAULT), 0);
  ck_assert_int_eq(errors, 2);
  ck_assert_int_eq(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 1);
  ck_assert_int_ge(H5Fclose(own), 0);
}
END_TEST

START_TEST(it_writes_again_after_the_program_has_closed_hdf5) {
  struct sct_view view = made_up_job(&profile, 2, 3);
  ck_assert(write_file(&view) && unlink(file) == 0);
  H5close();
  ck_assert(write_file(&view));
  assert_reads_back(2, 3);
}
END_TEST

START_TEST(a_stream_gets_the_same_file) {
  struct sct_view view = made_up_job(&profile, 2, 3);
  FILE *out = fopen(file, "w");
  ck_assert(sct_write_to_stream(sct_writer_named("hdf5"), &view, out));
  fclose(out);
  assert_reads_back(2, 3);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, make_folder, remove_folder);
  tcase_add_test(tests, a_job_too_large_for_json_rows_keeps_its_tree_ranks_and_hosts);
  tcase_add_test(tests, ten_thousand_timers_read_back);
  tcase_add_test(tests, a_disk_that_fills_at_any_point_fails_quietly);
  tcase_add_test(tests, running_out_of_memory_leaves_nothing_open);
  tcase_add_test(tests, a_failing_call_leaves_the_programs_own_hdf5_alone);
  tcase_add_test(tests, it_writes_again_after_the_program_has_closed_hdf5);
  tcase_add_test(tests, a_stream_gets_the_same_file);
}

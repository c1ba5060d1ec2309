/* The accounting of GPU time, told to the library as a backend would tell it. */
#include "scripted.h"

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/efficiency/efficiency.h"
#include "core/gpu/gpu.h"
#include "core/gpu/ledger.h"
#include "core/gpu/submissions.h"
#include "core/timers/history.h"

static const struct sct_gpu_hooks *const gpu = &sct_gpu_hooks;
static SCT_ARRAY(struct sct_gpu_activity) pending;
static uint32_t submissions;

/* The last first, and one at a time. */
static bool flush(void) {
  while (pending.count) gpu->activities(&pending.at[--pending.count], 1);
  return true;
}

static void name_device(uint32_t device, char name[SCT_GPU_NAME_BYTES]) {
  snprintf(name, SCT_GPU_NAME_BYTES, "device %u", device);
}

static const struct sct_gpu_backend backend = {flush, name_device};

static void begin(void) {
  setenv("SCT_SAMPLE", "0", 1); /* real samples would be among a timer's kernels */
  sct_set_nestedtimers(1);
  sct_hooks()->program.begin(true, false);
  gpu->begin(&backend, false);
}

/* It starts `delay` seconds from now. */
static struct sct_gpu_activity *launch(const char *name, double delay, double seconds) {
  uint64_t start = gpu->now() + (uint64_t)(1e9 * delay);
  gpu->submit(++submissions, false);
  *SCT_PUSH(pending) = (struct sct_gpu_activity){
      SCT_GPU_KERNEL, submissions, start, start + (uint64_t)(1e9 * seconds), 0, name, 0};
  return &pending.at[pending.count - 1];
}

static void wait_for(double seconds) {
  ck_assert(gpu->wait_begin());
  work(seconds);
  gpu->wait_end();
}

static double amount(const char *path, int metric) {
  return sct_amount_or(&path_at(captured_profile(), path)->values, metric, 0);
}

START_TEST(kernels_count_where_they_were_launched_and_idling_where_the_host_was) {
  begin();
  sct_start(sct_timer("step"));
  sct_start(sct_timer("launch"));
  launch("a", 0, 3);
  launch("b", 1, 3);
  sct_stop(sct_timer("launch"));
  sct_start(sct_timer("halo"));
  wait_for(4);
  sct_stop(sct_timer("halo"));
  timed(sct_timer("on the host"), 5);
  struct sct_gpu_activity *copy = launch(NULL, 0, 1);
  copy->work = SCT_GPU_COPY;
  copy->bytes = 1000;
  wait_for(1);
  sct_stop(sct_timer("step"));
  assert_near(amount("(program)/step/launch", SCT_GPU_TIME), 6);
  assert_near(amount("(program)/step/launch", SCT_GPU_BUSY), 4);
  assert_near(amount("(program)/step/halo", SCT_GPU_TIME), 0);
  assert_near(amount("(program)/step/halo", SCT_GPU_WAIT), 4);
  assert_near(amount("(program)/step/halo", SCT_GPU_IDLE), 0);
  assert_near(amount("(program)/step/on the host", SCT_GPU_IDLE), 5);
  assert_near(amount("(program)/step", SCT_GPU_IDLE), 5);
  assert_near(amount("(program)", SCT_GPU_TIME), 6);
  assert_near(amount("(program)", SCT_GPU_COPY_BYTES), 1000);

  const struct sct_profile *profile = &captured_profile()->profile;
  struct sct_device_efficiency devices = sct_device_efficiency_of(profile);
  assert_near(devices.of[SCT_DEVICE_PARALLEL], 0.4);
  assert_near(devices.of[SCT_DEVICE_COMMUNICATION], 0.8);
  assert_near(devices.of[SCT_DEVICE_ORCHESTRATION], 0.5);
  struct sct_efficiency host = sct_efficiency_of(profile, sct_profile_program(profile));
  assert_near(host.of[SCT_PARALLEL], 0.5);
  assert_near(host.of[SCT_DEVICE_OFFLOAD], 0.5);
  struct sct_diagnosis diagnosis = sct_diagnose(profile, NULL);
  ck_assert_uint_eq(diagnosis.losses.count, 2);
  assert_contains(diagnosis.losses.at[0].text, "An idle GPU in 'on the host' costs 5.00 s");
  assert_contains(diagnosis.losses.at[1].text, "GPU in 'step' costs 1.00 s");
  sct_diagnosis_free(&diagnosis);
}
END_TEST

START_TEST(a_record_that_comes_after_a_report_takes_its_idle_time_back) {
  begin();
  sct_start(sct_timer("step"));
  struct sct_gpu_activity late = *launch("long", 1, 2);
  pending.count--;
  launch("short", 0, 1);
  work(4);
  sct_stop(sct_timer("step"));
  assert_near(amount("(program)/step", SCT_GPU_IDLE), 3);
  gpu->activities(&late, 1);
  assert_near(amount("(program)/step", SCT_GPU_IDLE), 1);
}
END_TEST

START_TEST(what_was_launched_before_a_reset_or_in_a_pause_does_not_count) {
  begin();
  sct_start(sct_timer("step"));
  launch("entered", 0, 1);
  flush();
  launch("pending", 1, 1);
  work(2);
  sct_reset_timer(sct_timer("step"));
  sct_pause();
  launch("paused", 0, 1);
  work(1);
  sct_resume();
  launch("counted", 0, 4);
  work(4);
  sct_stop(sct_timer("step"));
  assert_near(amount("step", SCT_GPU_TIME), 4);
  const sct_details *kernels = &path_at(captured_profile(), "step")->details;
  ck_assert_uint_eq(kernels->count, 1);
  ck_assert_str_eq(kernels->at->code.name, "counted");
}
END_TEST

START_TEST(a_backend_that_begins_late_claims_no_earlier_idling) {
  timed(sct_timer("earlier"), 5);
  gpu->begin(&backend, true);
  launch("kernel", 0, 1);
  work(1);
  assert_near(amount("earlier", SCT_GPU_IDLE), 0);
  assert_warned("GPU time was not measured in the timers' calls before");
}
END_TEST

START_TEST(a_pause_is_neither_idle_nor_busy_time) {
  begin();
  sct_start(sct_timer("step"));
  launch("before", 0, 2);
  work(2);
  launch("reaches into the pause", 0, 5);
  work(1);
  sct_pause();
  work(100);
  sct_resume();
  work(1);
  sct_stop(sct_timer("step"));
  assert_near(amount("(program)/step", SCT_GPU_TIME), 7);
  assert_near(amount("(program)/step", SCT_GPU_IDLE), 1);
  assert_near(amount("(program)", SCT_GPU_IDLE), 1);
  assert_near(sct_device_efficiency_of(&captured_profile()->profile).of[SCT_DEVICE_PARALLEL], 0.75);
}
END_TEST

/* Two timers take turns. A kernel runs through the first half of that, and its record comes last.
 */
static double idle_time_of_calls(int calls) {
  begin();
  sct_start(sct_timer("step"));
  launch("kernel", 0, calls / 2.0);
  for (int i = 0; i < calls; i++) timed(sct_timer(i % 2 ? "call" : "other"), 1);
  sct_stop(sct_timer("step"));
  assert_near(amount("(program)/step", SCT_GPU_IDLE), calls / 2.0);
  return sct_amount_or(&path_at(captured_profile(), "(program)/step/call")->values, SCT_GPU_IDLE,
                       NAN);
}

START_TEST(idle_time_is_found_among_many_calls) { assert_near(idle_time_of_calls(100000), 25000); }
END_TEST

START_TEST(idle_time_is_not_guessed_for_calls_that_are_forgotten) {
  ck_assert_double_nan(idle_time_of_calls(4 * SCT_MANY_RECENT_CALLS));
  assert_warned("idle time in timer \"call\" was not measured");
}
END_TEST

START_TEST(a_record_whose_submission_is_forgotten_counts_as_dropped) {
  begin();
  struct sct_gpu_activity late = *launch("long", 0, 1);
  pending.count--;
  for (int i = 0; i < 400000; i++) gpu->submit(++submissions, false);
  work(1);
  gpu->activities(&late, 1);
  const struct sct_run *run = &captured_profile()->profile.run;
  ck_assert_uint_eq(run->gpu_dropped, 1);
  assert_contains(run->no_gpu, "from 0.000 s");
}
END_TEST

START_TEST(ids_may_repeat_and_wrap_round) {
  begin();
  struct sct_submission found;
  const uint32_t ids[] = {UINT32_MAX, 0, 65521, 65521};
  for (size_t i = 0; i < SCT_LENGTH(ids); i++)
    sct_submissions_add(ids[i], (struct sct_submission){.at = i + 1});
  ck_assert_int_eq(sct_submissions_answer(2 * 65521, &found), SCT_SUBMISSION_UNSEEN);
  ck_assert_int_eq(sct_submissions_answer(0, &found), SCT_SUBMISSION_FOUND);
  ck_assert_uint_eq(found.at, 2);
  ck_assert_uint_eq(sct_submissions_unanswered(10, true).count, 2);
  ck_assert_int_eq(sct_submissions_answer(65521, &found), SCT_SUBMISSION_FOUND);
  ck_assert_uint_eq(sct_submissions_unanswered(10, true).count, 0);
  ck_assert_uint_eq(sct_submissions_unanswered(10, false).count, 1);
}
END_TEST

/* Three ranks with runs of different lengths use a device at random, in any order. */
START_TEST(the_time_of_a_shared_device_is_that_of_the_union) {
  const uint64_t boot = UINT64_C(987654321987654), second = 1000000000;
  unsigned seed = (unsigned)_i;
  struct sct_union all = {0};
  sct_devices shared = {0};
  double truth = 0;
  for (int rank = 1; rank <= 3; rank++) {
    struct sct_union own = {0};
    struct sct_device device = {.id = "GPU", .ranks = 1};
    for (int i = 0; i < 1000; i++) {
      uint64_t start = boot + (uint64_t)(rand_r(&seed) % 1000000) * (second / 1000000) * rank,
               end = start + (uint64_t)(rand_r(&seed) % 1500000);
      struct sct_span span = {(int64_t)start, (int64_t)end};
      sct_occupancy_mark(&device.occupancy, start, end, true);
      device.kernel_time += 1e-9 * (double)sct_union_add(&own, span, NULL);
      truth += 1e-9 * (double)sct_union_add(&all, span, NULL);
    }
    sct_devices_add(&shared, &device);
    free(own.kept.at);
  }
  ck_assert_double_eq_tol(shared.at->kernel_time, truth, 0.01 * 3);
  free(all.kept.at);
  free(shared.at);
}
END_TEST

START_TEST(endless_kernels_and_names_take_bounded_memory) {
  enum { KERNELS = 40000 };
  begin();
  for (int i = 0; i < KERNELS; i++) {
    char name[32];
    snprintf(name, sizeof name, "kernel %d", i);
    launch(name, 0, 0.5);
    work(1);
    flush();
  }
  ck_assert_uint_le(sct_ledger.names.texts.count, SCT_MOST_PLACES);
  ck_assert_int_le(sct_ledger_tallies.count, SCT_MOST_PLACES + 2);
  ck_assert_uint_le(sct_ledger.activity.kept.count, SCT_MOST_SPANS);
  assert_near(amount("(program)", SCT_GPU_BUSY), 0.5 * KERNELS);
  /* A kernel that ran beside all of them fills the gaps. */
  struct sct_gpu_activity *beside = launch("persistent", 0, 0);
  beside->start -= KERNELS * UINT64_C(1000000000);
  ck_assert_double_eq_tol(amount("(program)", SCT_GPU_BUSY), KERNELS, 1);
}
END_TEST

START_TEST(the_union_of_random_spans_is_that_of_their_points) {
  enum { POINTS = 2000 };
  bool covered[POINTS] = {0};
  struct sct_union set = {0};
  unsigned seed = (unsigned)_i;
  for (int round = 0; round < 300; round++) {
    int start = rand_r(&seed) % (POINTS - 40), end = start + rand_r(&seed) % 40, fresh = 0;
    sct_spans parts = {0};
    int64_t growth = sct_union_add(&set, (struct sct_span){start, end}, &parts);
    SCT_EACH (part, parts)
      for (int64_t at = part->start; at < part->end; at++, fresh++) {
        ck_assert(!covered[at] && at >= start && at < end);
        covered[at] = true;
      }
    ck_assert_int_eq(growth, fresh);
    ck_assert_ptr_null(memchr(covered + start, false, (size_t)(end - start)));
    free(parts.at);
  }
  free(set.kept.at);
}
END_TEST

START_TEST(a_wait_in_a_parallel_region_is_no_work_of_the_region) {
  begin();
  const struct sct_hooks *hooks = sct_hooks();
  struct sct_parallel_region region;
  hooks->threads.region_fork(&region, (const void *)begin, NULL);
  hooks->threads.work_begin(&region, true);
  work(1);
  wait_for(3);
  hooks->threads.work_end();
  hooks->threads.region_join(&region, 1);
  sct_details regions = sct_details_of_kind(&path_at(captured_profile(), "(program)")->details,
                                            SCT_OPENMP_REGION, SCT_BY_PLACE);
  struct sct_efficiency efficiency = sct_efficiency_of_region(regions.at);
  free(regions.at);
  assert_near(efficiency.of[SCT_OPENMP_PARALLEL], 0.25);
  assert_near(efficiency.of[SCT_OPENMP_LOAD_BALANCE], 1);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_wait_in_a_parallel_region_is_no_work_of_the_region);
  tcase_set_timeout(tests, 120); /* enough for a sanitizer on a busy machine */
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, kernels_count_where_they_were_launched_and_idling_where_the_host_was);
  tcase_add_test(tests, a_record_that_comes_after_a_report_takes_its_idle_time_back);
  tcase_add_test(tests, what_was_launched_before_a_reset_or_in_a_pause_does_not_count);
  tcase_add_test(tests, a_backend_that_begins_late_claims_no_earlier_idling);
  tcase_add_test(tests, a_pause_is_neither_idle_nor_busy_time);
  tcase_add_test(tests, idle_time_is_found_among_many_calls);
  tcase_add_test(tests, idle_time_is_not_guessed_for_calls_that_are_forgotten);
  tcase_add_test(tests, a_record_whose_submission_is_forgotten_counts_as_dropped);
  tcase_add_test(tests, ids_may_repeat_and_wrap_round);
  tcase_add_loop_test(tests, the_time_of_a_shared_device_is_that_of_the_union, 0, 20);
  tcase_add_test(tests, endless_kernels_and_names_take_bounded_memory);
  tcase_add_loop_test(tests, the_union_of_random_spans_is_that_of_their_points, 0, 20);
}

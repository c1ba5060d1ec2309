/* The accounting of GPU time, told to the library as a backend would tell it. */
#include "scripted.h"

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/efficiency/devices.h"
#include "analysis/efficiency/efficiency.h"
#include "core/gpu.h"
#include "core/gpu_ledger.h"

static const struct sct_gpu_hooks *const gpu = &sct_gpu_hooks;
static SCT_ARRAY(struct sct_gpu_activity) pending;
static uint32_t submissions;

/* The last first, and one at a time. */
static void flush(void) {
  while (pending.count) gpu->activities(&pending.at[--pending.count], 1);
}

static void begin(void) {
  sct_set_nestedtimers(1);
  sct_hooks()->program_begin(true, false);
  gpu->begin(flush);
}

/* It starts `delay` seconds from now. */
static struct sct_gpu_activity *launch(const char *name, double delay, double seconds) {
  uint64_t start = gpu->now() + (uint64_t)(1e9 * delay);
  gpu->submit(++submissions);
  *SCT_PUSH(pending) = (struct sct_gpu_activity){
      SCT_GPU_KERNEL, submissions, start, start + (uint64_t)(1e9 * seconds), 0, name, "first"};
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
  sct_diagnosis losses = sct_diagnose(profile);
  ck_assert_uint_eq(losses.count, 2);
  assert_contains(losses.at[0].text, "An idle GPU in 'on the host' costs 5.00 s");
  assert_contains(losses.at[1].text, "GPU in 'step' costs 1.00 s");
  sct_diagnosis_free(&losses);
}
END_TEST

START_TEST(a_record_that_comes_after_a_report_takes_its_idle_time_back) {
  begin();
  sct_start(sct_timer("step"));
  launch("short", 0, 1);
  struct sct_gpu_activity late = *launch("long", 1, 2);
  pending.count--;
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
  ck_assert_uint_le(sct_ledger.accounts.count, SCT_MOST_KERNEL_ACCOUNTS + 1);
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

void add_tests(TCase *tests) {
  tcase_set_timeout(tests, 120); /* enough for a sanitizer on a busy machine */
  tcase_add_checked_fixture(tests, script_begin, script_end);
  tcase_add_test(tests, kernels_count_where_they_were_launched_and_idling_where_the_host_was);
  tcase_add_test(tests, a_record_that_comes_after_a_report_takes_its_idle_time_back);
  tcase_add_test(tests, what_was_launched_before_a_reset_or_in_a_pause_does_not_count);
  tcase_add_test(tests, endless_kernels_and_names_take_bounded_memory);
  tcase_add_loop_test(tests, the_union_of_random_spans_is_that_of_their_points, 0, 20);
}

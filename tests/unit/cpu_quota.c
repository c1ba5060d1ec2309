/* Finding a process's CPU quotas, in made-up copies of /proc/self and of the cgroups' folders. */
#include "sources/cpu_quota.h"
#include "base/file.h"
#include "scratch_folder.h"
#include "unit.h"

#include <ftw.h>
#include <libgen.h>

static char before[4096];
static struct sct_cpu_quotas quotas;

static void enter_folder(void) {
  make_folder();
  ck_assert(getcwd(before, sizeof before) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  return remove(path);
}

static void leave_folder(void) {
  ck_assert(chdir(before) == 0 && nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

static void put(const char *path, const char *text) {
  char copy[256];
  snprintf(copy, sizeof copy, "%s", path);
  ck_assert(sct_make_directories(dirname(copy)));
  FILE *file = fopen(path, "a");
  ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void assert_level(int level, double cpus, int64_t throttled) {
  assert_near(quotas.levels[level].cpus, cpus);
  ck_assert_int_eq(quotas.levels[level].throttled, throttled);
}

START_TEST(version_2_with_limits_on_the_cgroup_and_above_it) {
  put("self/cgroup", "0::/slice/job/step\n");
  for (int i = 0; i < 500; i++) put("self/mountinfo", "22 1 8:1 / /home rw - ext4 /dev/sda1 rw\n");
  put("self/mountinfo", "30 24 0:26 / cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  put("cgroup/slice/job/step/cpu.max", "200000 50000\n");
  put("cgroup/slice/job/cpu.max", "max 100000\n");
  put("cgroup/slice/cpu.max", "50000 100000\n");
  put("cgroup/slice/cpu.stat", "usage_usec 9\nnr_throttled 3\nthrottled_usec 700\n");
  ck_assert(sct_cpu_quotas_read("self", &quotas));
  assert_level(0, 4, 0);
  assert_level(1, 0, 0);
  assert_level(2, 0.5, 700000);
}
END_TEST

START_TEST(version_1_in_a_container_that_has_only_its_own_part) {
  put("self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/a\\x2db/inner\n0::/other\n");
  put("self/mountinfo", "1 0 0:1 /docker/a\\134x2db the\\040cpu ro - cgroup cgroup rw,cpuacct,cpu\n"
                        "2 0 0:2 / sets ro - cgroup cgroup rw,cpuset\n"
                        "3 0 0:1 /docker/a others ro - cgroup cgroup rw,cpuacct,cpu\n"
                        "4 0 0:3 / unified rw - cgroup2 cgroup2 rw\n");
  put("the cpu/inner/cpu.cfs_quota_us", "-1\n");
  put("the cpu/inner/cpu.cfs_period_us", "100000\n");
  put("the cpu/cpu.cfs_quota_us", "150000\n");
  put("the cpu/cpu.cfs_period_us", "100000\n");
  put("the cpu/cpu.stat", "nr_throttled 3\nthrottled_time 900\n");
  ck_assert(sct_cpu_quotas_read("self", &quotas));
  assert_level(0, 0, 0);
  assert_level(1, 1.5, 900);
  assert_level(2, 0, 0);
}
END_TEST

START_TEST(a_quota_outside_the_container_shows_once_it_has_been_used_up) {
  ck_assert(!sct_cpu_quotas_read("self", &quotas));
  put("self/cgroup", "0::/\n");
  put("self/mountinfo", "30 24 0:26 / cgroup rw - cgroup2 cgroup2 rw\n");
  put("cgroup/cpu.max", "max 100000\n");
  ck_assert(!sct_cpu_quotas_read("self", &quotas));
  put("cgroup/cpu.stat.local", "throttled_usec 5\n");
  ck_assert(sct_cpu_quotas_read("self", &quotas));
  assert_level(0, 0, 0);
  ck_assert_int_eq(quotas.throttled, 5000);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, enter_folder, leave_folder);
  tcase_add_test(tests, version_2_with_limits_on_the_cgroup_and_above_it);
  tcase_add_test(tests, version_1_in_a_container_that_has_only_its_own_part);
  tcase_add_test(tests, a_quota_outside_the_container_shows_once_it_has_been_used_up);
}

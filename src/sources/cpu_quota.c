#include "sources/cpu_quota.h"

#include "base/kernel_files.h"
#include "base/private_descriptors.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Less than PATH_MAX, as the caller may have a small stack. */
enum { PATH_BYTES = 1024 };

struct search {
  const char *process;
  struct sct_cpu_quotas *quotas;
  int version;             /* of the hierarchy that controls the CPU; 0 if there is none */
  char cgroup[PATH_BYTES]; /* in that hierarchy */
  char folder[PATH_BYTES]; /* where that cgroup is mounted, or "" */
  size_t mount_length;     /* the start of `folder` that is the mount point */
};

static bool lists_cpu(char *names) {
  for (const char *name; (name = strsep(&names, ","));)
    if (strcmp(name, "cpu") == 0) return true;
  return false;
}

/* "4:cpu,cpuacct:/job" in version 1, which has the controller if both are there; or "0::/job". */
static bool take_cgroup(char *line, void *data) {
  struct search *search = data;
  strsep(&line, ":");
  char *controllers = strsep(&line, ":");
  if (!line || strlen(line) >= PATH_BYTES) return true;
  int version = !*controllers ? 2 : lists_cpu(controllers) ? 1 : 0;
  if (!version) return true;
  search->version = version;
  stpcpy(search->cgroup, strcmp(line, "/") == 0 ? "" : line);
  return version != 1;
}

/* mountinfo writes a space as \040, and a backslash as \134. */
static char *unescaped(char *text) {
  char *to = text;
  for (const char *from = text; *from; to++) {
    bool escaped = *from == '\\' && strspn(from + 1, "01234567") >= 3;
    *to = (char)(escaped ? (from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0') : *from);
    from += escaped ? 4 : 1;
  }
  *to = '\0';
  return text;
}

/* "37 36 0:33 ROOT MOUNT_POINT rw,relatime - cgroup SOURCE rw,cpu". A container may have only its
 * own part of the hierarchy, from ROOT down. */
static bool take_mount(char *line, void *data) {
  enum { ROOT = 3, MOUNT_POINT, WORDS };
  struct search *search = data;
  char *type = strstr(line, search->version == 1 ? " - cgroup " : " - cgroup2 "), *words[WORDS];
  if (!type || (search->version == 1 && !lists_cpu(strrchr(type, ' ') + 1))) return true;
  for (int i = 0; i < WORDS; i++) words[i] = strsep(&line, " ");
  if (!line) return true;
  const char *root = unescaped(words[ROOT]), *mount_point = unescaped(words[MOUNT_POINT]);
  size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
  if (strncmp(search->cgroup, root, length) != 0) return true;
  const char *below = search->cgroup + length;
  if ((*below && *below != '/') || strlen(mount_point) + strlen(below) >= PATH_BYTES) return true;
  /* A later mount may cover an earlier one, so the last counts. */
  stpcpy(stpcpy(search->folder, mount_point), below);
  search->mount_length = strlen(mount_point);
  return true;
}

/* The first and second number after `key` in a file of the cgroup. Those that are missing are 0. */
struct numbers {
  int64_t first, second;
};

static struct numbers read_numbers(const char *folder, const char *file, const char *key) {
  char path[PATH_BYTES + 32], text[64], *rest;
  snprintf(path, sizeof path, "%s/%s", folder, file);
  sct_find_line(AT_FDCWD, path, key, text, sizeof text);
  int64_t first = strtoll(text, &rest, 10);
  return (struct numbers){first, strtoll(rest, NULL, 10)};
}

/* No limit is -1 in version 1, and "max" in version 2. */
static double read_cpus(const struct search *search) {
  struct numbers limit =
      read_numbers(search->folder, search->version == 1 ? "cpu.cfs_quota_us" : "cpu.max", "");
  if (limit.first <= 0) return 0;
  int64_t period = search->version == 1
                       ? read_numbers(search->folder, "cpu.cfs_period_us", "").first
                       : limit.second;
  return period > 0 ? (double)limit.first / (double)period : 0;
}

static int64_t read_throttled(const struct search *search, const char *file) {
  return search->version == 1 ? read_numbers(search->folder, file, "throttled_time ").first
                              : read_numbers(search->folder, file, "throttled_usec ").first * 1000;
}

static void read_quotas(void *data) {
  struct search *search = data;
  char path[PATH_BYTES];
  snprintf(path, sizeof path, "%s/cgroup", search->process);
  sct_each_line(AT_FDCWD, path, take_cgroup, search);
  snprintf(path, sizeof path, "%s/mountinfo", search->process);
  if (search->version) sct_each_line(AT_FDCWD, path, take_mount, search);
  if (!*search->folder) return;
  search->quotas->throttled = read_throttled(search, "cpu.stat.local");
  for (int level = 0; level < SCT_CGROUP_LEVELS; level++) {
    struct sct_cpu_quota *quota = &search->quotas->levels[level];
    quota->cpus = read_cpus(search);
    if (quota->cpus > 0) quota->throttled = read_throttled(search, "cpu.stat");
    char *last = strrchr(search->folder + search->mount_length, '/');
    if (!last) return;
    *last = '\0';
  }
}

bool sct_cpu_quotas_read(const char *process, struct sct_cpu_quotas *quotas) {
  *quotas = (struct sct_cpu_quotas){0};
  sct_with_private_descriptors(read_quotas, &(struct search){.process = process, .quotas = quotas});
  for (int level = 0; level < SCT_CGROUP_LEVELS; level++)
    if (quotas->levels[level].cpus > 0) return true;
  return quotas->throttled > 0;
}

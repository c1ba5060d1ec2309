/* Reading the kernel's files, with descriptors that are not the program's. */
#include "base/kernel_files.h"
#include "base/machine.h"
#include "base/private_descriptors.h"
#include "scratch_folder.h"
#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { CLOSE_RANGE = 436 };

START_TEST(a_line_is_found_after_one_of_any_length) {
  char path[64], rest[8];
  make_folder();
  snprintf(path, sizeof path, "%s/status", folder);
  /* The end of the long line looks like the wanted one, and falls on every side of a buffer's. */
  for (int length = 4070; length < 8210; length += length == 4110 ? 4060 : 1) {
    FILE *file = fopen(path, "w");
    fprintf(file, "Groups:%*sKey:wrong\nKey:right\nLast:no end", length, "");
    fclose(file);
    ck_assert(sct_find_kernel_line(path, "Key:", rest, sizeof rest));
    ck_assert_str_eq(rest, "right");
    ck_assert(sct_find_kernel_line(path, "Last:", rest, sizeof rest));
    ck_assert_str_eq(rest, "no end");
    ck_assert(!sct_find_kernel_line(path, "Other:", rest, sizeof rest));
  }
  remove_folder();
}
END_TEST

static void *idle(void *unused) {
  pause();
  return unused;
}

static bool refuse(unsigned call) {
  struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) == 0;
}

/* The descriptor is left open, so that it would show if it were in the program's table. */
static void open_root(void *file) { *(long *)file = syscall(SYS_openat, AT_FDCWD, "/", O_RDONLY); }

/* On today's Linux, on one without close_range, and in a container that forbids unshare too. */
START_TEST(beside_other_threads_the_work_has_an_empty_table_or_is_not_done) {
  if ((_i > 0 && !refuse(CLOSE_RANGE)) || (_i > 1 && !refuse(SYS_unshare))) {
    puts("skipped: system calls cannot be filtered here");
    return;
  }
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, idle, NULL), 0);
  int next = dup(STDERR_FILENO), threads = sct_count_own_threads();
  close(next);
  long file = -1;
  errno = EDOM;
  bool done = sct_with_private_descriptors(open_root, &file);
  int error = errno, threads_after = sct_count_own_threads();
  ck_assert_int_eq(done, _i < 2);
  ck_assert_int_eq(file, done ? 0 : -1);
  ck_assert_int_eq(error, EDOM);
  ck_assert_int_eq(threads_after, threads);
  ck_assert_int_eq(dup(STDERR_FILENO), next);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_line_is_found_after_one_of_any_length);
  tcase_add_loop_test(tests, beside_other_threads_the_work_has_an_empty_table_or_is_not_done, 0, 3);
}

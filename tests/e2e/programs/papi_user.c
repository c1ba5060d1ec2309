/* Counts its own page faults with PAPI, on two threads, shuts PAPI down, and does it all again.
 * With -DLOADED=\"name\" it gets PAPI from dlopen. With an argument it uses the high-level API. */
#include <dlfcn.h>
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef LOADED
#define CALL(name) ((__typeof__(name) *)dlsym(dlopen(LOADED, RTLD_NOW), #name))
#else
#define CALL(name) name
#endif
#define CHECK(name, ...) check(#name, CALL(name)(__VA_ARGS__))

static void check(const char *name, int status) {
  if (status >= 0) return;
  printf("%s gave %d\n", name, status);
  exit(3);
}

static void touch(size_t pages) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  volatile char *memory =
      mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) exit(4);
  madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
  for (size_t i = 0; i < pages; i++) memory[i * page] = 1;
  munmap((void *)memory, pages * page);
}

static void *count(void *unused) {
  int set = PAPI_NULL;
  long long faults;
  CHECK(PAPI_create_eventset, &set);
  CHECK(PAPI_add_named_event, set, "perf::PAGE-FAULTS");
  CHECK(PAPI_start, set);
  touch(1000);
  CHECK(PAPI_stop, set, &faults);
  CHECK(PAPI_cleanup_eventset, set);
  CHECK(PAPI_destroy_eventset, &set);
  printf("%lld thousand\n", faults / 1000);
  return unused;
}

static void *work(void *unused) {
  touch(1000);
  return unused;
}

static void on_a_thread(void *(*body)(void *)) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, body, NULL) != 0) exit(5);
  pthread_join(thread, NULL);
}

static unsigned long thread_id(void) { return (unsigned long)pthread_self(); }

int main(int argc, char **argv) {
  if (argc > 1) {
    CHECK(PAPI_hl_region_begin, argv[1]);
    touch(1000);
    CHECK(PAPI_hl_region_end, argv[1]);
    return 0;
  }
  for (int round = 0; round < 2; round++) {
    printf("initialized %d\n", CALL(PAPI_is_initialized)());
    CHECK(PAPI_library_init, PAPI_VER_CURRENT);
    CHECK(PAPI_thread_init, thread_id);
    count(NULL);
    on_a_thread(count);
    CALL(PAPI_shutdown)();
    on_a_thread(work);
  }
  return 0;
}

/* A layer between libsct-intercept and libgomp. It repeats with atomics the order that a fork, a
 * join and a barrier give, which ThreadSanitizer cannot see inside libgomp. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdatomic.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

struct region {
  void (*body)(void *);
  void *data;
  atomic_int forked, joined;
};

static void run(void *argument) {
  struct region *region = argument;
  atomic_load(&region->forked);
  region->body(region->data);
  region->joined++;
}

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  struct region region = {body, data};
  region.forked++;
  NEXT(GOMP_parallel)(run, &region, threads, flags);
  atomic_load(&region.joined);
}

void GOMP_barrier(void) {
  static atomic_int arrivals;
  arrivals++;
  NEXT(GOMP_barrier)();
  atomic_load(&arrivals);
}

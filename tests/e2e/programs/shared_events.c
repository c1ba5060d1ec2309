/* Registers a node's meter in main, after sct run has begun to measure. With an argument it also
 * counts an sde event with PAPI while a thread comes and goes, and prints the count. */
#include <papi.h>
#include <pthread.h>
#include <sde_lib.h>
#include <stdio.h>

static long long joules = 5000, steps;

static void *step(void *unused) {
  steps += 4;
  return unused;
}

int main(int argc, char **argv) {
  papi_sde_register_counter(papi_sde_init("NODE"), "JOULES", PAPI_SDE_RO | PAPI_SDE_INSTANT,
                            PAPI_SDE_long_long, &joules);
  papi_sde_register_counter(papi_sde_init("MODEL"), "STEPS", PAPI_SDE_RO | PAPI_SDE_DELTA,
                            PAPI_SDE_long_long, &steps);
  if (argc == 1) return 0;
  int set = PAPI_NULL;
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_create_eventset(&set) ||
      PAPI_add_named_event(set, argv[1]) || PAPI_start(set))
    return 3;
  step(NULL);
  pthread_t thread;
  long long count;
  if (pthread_create(&thread, NULL, step, NULL) || pthread_join(thread, NULL) ||
      PAPI_stop(set, &count))
    return 4;
  printf("%lld\n", count);
  return 0;
}

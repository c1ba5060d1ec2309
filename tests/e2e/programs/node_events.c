/* Every thread of every rank sees one meter, which gains 100 while they all work, and a second
 * one that gains 2.75. Each thread does 7 steps of its own. libsct starts before MPI. */
#include <sct.h>

#include <sde_lib.h>

static long long joules = 5000;
static double charge = 0.5;
static _Thread_local long long steps;

static long long read_steps(void *unused) {
  (void)unused;
  return steps;
}

int main(int argc, char **argv) {
  int timer = sct_new_timer("work");
  const int mode = PAPI_SDE_RO | PAPI_SDE_INSTANT;
  papi_handle_t node = papi_sde_init("NODE");
  papi_sde_register_counter(node, "JOULES", mode, PAPI_SDE_long_long, &joules);
  papi_sde_register_counter(node, "CHARGE", mode, PAPI_SDE_double, &charge);
  papi_sde_register_counter_cb(papi_sde_init("MODEL"), "STEPS", PAPI_SDE_RO | PAPI_SDE_DELTA,
                               PAPI_SDE_long_long, read_steps, NULL);
  MPI_Init(&argc, &argv);
#pragma omp parallel num_threads(2)
  {
    sct_start(timer);
    steps += 7;
#pragma omp barrier
#pragma omp single
    {
      joules += 100;
      charge += 2.75;
    }
    sct_stop(timer);
  }
  if (argc > 1) sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  MPI_Finalize();
  return 0;
}

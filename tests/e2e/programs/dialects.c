/* Must compile as C99, C11 and C++, with nothing included but <sct.h>. */
#include <sct.h>

#if defined(SCT_NO_LEGACY_NAMES) && defined(HAVE_MPI)
#error SCT_NO_LEGACY_NAMES leaves HAVE_MPI alone
#endif

int main(void) {
  SCT_SCOPE("main");
  SCT_SCOPE("twice in one block");
  sct_comm_type comm = SCT_COMM_WORLD;
  sct_init(SCT_DEFAULT_CALLSTATS, NULL, comm);
#ifdef SCT_NO_LEGACY_NAMES
  const int omp_get_thread_num = 0;
  sct_add_report_attribute("threads", omp_get_thread_num);
#else
  sct_add_report_attribute_int("threads",
                               omp_get_max_threads() + omp_in_parallel() + omp_get_thread_num());
#endif
  sct_stream_report(stdout, SCT_SELECT_ALL, SCT_REDUCE_ALL, SCT_GET_ENV, SCT_GETENV);
  return 0;
}

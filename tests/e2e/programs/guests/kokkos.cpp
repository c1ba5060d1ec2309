/* A region, a section and the three kinds of kernel. */
#include <Kokkos_Core.hpp>
#include <cstdio>

#ifdef TIMED
#include <sct.h>
#else
#define SCT_SCOPE(name)
#endif

static void solve() {
  SCT_SCOPE("own");
  Kokkos::View<long *> values("values", 100);
  uint32_t section = 0;
  long sum = 0;
  Kokkos::Profiling::createProfileSection("section", &section);
  Kokkos::Profiling::pushRegion("solve");
  for (int step = 0; step < 3; step++)
    Kokkos::parallel_for("fill", 100, KOKKOS_LAMBDA(int i) { values(i) += i; });
  Kokkos::Profiling::startSection(section);
  Kokkos::parallel_scan("scan", 100, KOKKOS_LAMBDA(int i, long &part, bool) { part += values(i); });
  Kokkos::Profiling::stopSection(section);
  Kokkos::parallel_reduce("sum", 100, KOKKOS_LAMBDA(int i, long &part) { part += values(i); }, sum);
  Kokkos::Profiling::popRegion();
  Kokkos::Profiling::popRegion(); /* one too many */
  Kokkos::Profiling::destroyProfileSection(section);
  std::printf("sum %ld\n", sum);
}

int main(int argc, char **argv) {
  Kokkos::initialize(argc, argv);
  solve();
  Kokkos::finalize();
#ifdef TIMED
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
#endif
}

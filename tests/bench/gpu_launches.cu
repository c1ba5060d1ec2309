// Times launches on a real device. An argument asks for CUPTI's bare records.
#include "gpu_bare_records.h"
#include "spin.cuh"

#include <algorithm>
#include <chrono>
#include <sct.h>

// Nanoseconds per kernel, in the median round. A round fits into the driver's queue.
static double time_rounds(long kernel_ns, bool until_done) {
  enum { ROUNDS = 101, LAUNCHES = 500 };
  double times[ROUNDS];
  for (double &time : times) {
    SCT_SCOPE("round");
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < LAUNCHES; i++) spin<<<1, 1>>>(kernel_ns);
    if (until_done) cudaDeviceSynchronize();
    time =
        std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    cudaDeviceSynchronize();
  }
  std::sort(times, times + ROUNDS);
  return times[ROUNDS / 2] / LAUNCHES;
}

int main(int argc, char **) {
  need_device();
  if (argc > 1) make_bare_records();
  printf("launch %g\n", time_rounds(0, false));
  printf("kernel %g\n", time_rounds(50000, true));
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}

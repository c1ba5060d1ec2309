// A kernel that takes a known time on any device.
#include <stdio.h>
#include <stdlib.h>

static __device__ long long device_ns() {
  long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void spin(long nanoseconds) {
  for (long long end = device_ns() + nanoseconds; device_ns() < end;) continue;
}

// The status with which a test skips.
enum { NO_DEVICE = 77 };

static void need_device() {
  int count;
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) return;
  puts(cudaGetErrorString(error));
  exit(NO_DEVICE);
}

// The scene "known" of scenes.c, on a real device.
#include "spin.cuh"

#include <sct.h>
#include <unistd.h>

static void launch(int count, cudaStream_t stream, long milliseconds) {
  for (int i = 0; i < count; i++) spin<<<1, 1, 0, stream>>>(milliseconds * 1000000);
}

#define IN(name, ...)                                                                              \
  do {                                                                                             \
    SCT_SCOPE(name);                                                                               \
    __VA_ARGS__;                                                                                   \
  } while (0)

int main() {
  const size_t size = 1 << 28;
  cudaStream_t streams[2];
  cudaGraph_t captured;
  cudaGraphExec_t graph;
  void *field, *copy;
  need_device();
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  cudaMalloc(&field, size);
  cudaMallocHost(&copy, size);
  // The first launch loads the kernel.
  IN("start", launch(1, streams[0], 0); cudaDeviceSynchronize());
  IN("capture", cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
     launch(5, streams[0], 2); cudaStreamEndCapture(streams[0], &captured));
  cudaGraphInstantiate(&graph, captured, 0);

  IN("dynamics", launch(10, streams[0], 30));
  IN("physics", launch(10, streams[0], 10));
  IN("halo", cudaStreamSynchronize(streams[0]));
  IN("output", cudaMemcpy(copy, field, size, cudaMemcpyDeviceToHost); usleep(100000));
  IN("graph", for (int i = 0; i < 5; i++) cudaGraphLaunch(graph, streams[0]);
     cudaStreamSynchronize(streams[0]));
  IN("overlap", launch(1, streams[0], 50); launch(1, streams[1], 50); cudaDeviceSynchronize());
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}

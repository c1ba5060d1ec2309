/* Prints the least nanoseconds that a pread and a buffered fwrite took, over many batches. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BATCHES = 300, CALLS = 1000 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(void) {
  FILE *stream = tmpfile();
  char bytes[2] = "";
  if (!stream || write(fileno(stream), bytes, 2) != 2) return 1;
  for (int buffered = 0; buffered < 2; buffered++) {
    double least = 1e9;
    for (int batch = 0; batch < BATCHES; batch++) {
      double start = now();
      for (int i = 0; i < CALLS; i++)
        if (buffered ? !fwrite(bytes, 2, 1, stream) : pread(fileno(stream), bytes, 2, 0) != 2)
          return 1;
      double each = (now() - start) / CALLS;
      if (each < least) least = each;
    }
    printf("%g\n", least);
  }
}

/* What writing an HDF5 file costs the root, against writing the same job as JSON. */
#include "formats/table.h"
#include "made_up_job.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char file[] = "bench-hdf5.out";

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double time_writer(const char *format, const struct sct_view *view, double *megabytes) {
  struct stat status;
  double start = now();
  if (!sct_write_to_file(sct_writer_named(format), view, file, false) || stat(file, &status) != 0) {
    perror(file);
    exit(EXIT_FAILURE);
  }
  double seconds = now() - start;
  unlink(file);
  *megabytes = (double)status.st_size / 1e6;
  return seconds;
}

int main(void) {
  static const int jobs[][2] = {{512, 300}, {4096, 300}, {4, 10000}, {64, 10000}};
  puts("ranks  timers  HDF5 (s)  over JSON  file (MB)  peak memory so far (MB)");
  for (size_t i = 0; i < SCT_LENGTH(jobs); i++) {
    struct sct_profile profile;
    struct sct_view view = made_up_job(&profile, jobs[i][0], jobs[i][1]);
    double megabytes, json = time_writer("json", &view, &megabytes);
    double hdf5 = time_writer("hdf5", &view, &megabytes);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%5d  %6d  %8.2f  %9.2f  %9.1f  %23.1f\n", jobs[i][0], jobs[i][1], hdf5, hdf5 / json,
           megabytes, (double)usage.ru_maxrss * 1024 / 1e6);
    sct_profile_free(&profile);
  }
}

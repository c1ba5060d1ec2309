/* Plays the scenes that its arguments name on the stand-in. */
#define _GNU_SOURCE
#define TIMED
#include "../guests/guest.h"
#include "stand_in.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define SPIN "_Z4spinl"

#define IN(name, ...)                                                                              \
  do {                                                                                             \
    SCT_SCOPE(name);                                                                               \
    __VA_ARGS__;                                                                                   \
  } while (0)

static void launch(int count, int stream, int milliseconds) {
  for (int i = 0; i < count; i++) gpu_launch(stream, SPIN, milliseconds * MS);
}

/* known.cu does the same on a real device. */
static void known(void) {
  IN("capture", gpu_begin_capture(); launch(5, 0, 2); gpu_end_capture());
  IN("dynamics", launch(10, 0, 30));
  IN("physics", launch(10, 0, 10));
  IN("halo", gpu_wait_for_stream(0));
  IN("output", gpu_copy(0, 1 << 28); host_work(100 * MS));
  IN("graph", for (int i = 0; i < 5; i++) gpu_launch_graph(0); gpu_wait_for_stream(0));
  IN("overlap", launch(1, 0, 50); launch(1, 1, 50); gpu_wait_for_device(0));
}

static void nested(void) {
  SCT_SCOPE("outer");
  gpu_launch(0, "first", 10 * MS);
  IN("inner", gpu_launch(0, "second", 20 * MS); gpu_copy_async(1, 5 * MS * COPIED_PER_NS));
  gpu_wait_for_device(0);
}

static void *drive_device(void *argument) {
  int device = *(int *)argument;
  IN(device ? "second" : "first", launch(1000, device * STREAMS_PER_DEVICE, device ? 1 : 3));
  return NULL;
}

static void threads(void) {
  pthread_t drivers[DEVICES];
  int devices[DEVICES] = {0, 1};
  for (int i = 0; i < DEVICES; i++) pthread_create(&drivers[i], NULL, drive_device, &devices[i]);
  for (int i = 0; i < DEVICES; i++) pthread_join(drivers[i], NULL);
  IN("wait", gpu_wait_for_device(1); gpu_wait_for_device(0));
}

/* The ranks take turns, as the processes on a real device do. */
static void turns(void) {
  for (int turn = 0; turn < 2; turn++) {
    if (turn == rank) IN("work", launch(2, 0, 10 * (rank + 1)); gpu_wait_for_stream(0));
#ifdef WITH_MPI
    MPI_Barrier(MPI_COMM_WORLD);
#endif
  }
}

static void many(void) {
  for (int step = 0; step < 100; step++) {
    IN("small", for (int i = 0; i < 2000; i++) gpu_launch(0, SPIN, 1000));
    IN("wait", gpu_wait_for_stream(0));
    IN("host", host_work(MS));
  }
}

static void unfinished(void) {
  int64_t start = stand_in_now();
  IN("long", launch(1, 0, 5000));
  SAY("%d flushes\n", cupti_flushes());
  REPORT();
  SAY("%lld ns\n", (long long)(stand_in_now() - start));
  gpu_wait_for_stream(0);
}

static void drop(void) { cupti_drop(3); }
static void other_tool(void) { SAY("subscribed: %d\n", cupti_subscribe_as_other_tool()); }

static void hang(void) {
  SAY("ready\n");
  for (;;) pause();
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*play)(void);
  } scenes[] = {{"init", gpu_init},         {"known", known},
                {"nested", nested},         {"threads", threads},
                {"turns", turns},           {"many", many},
                {"unfinished", unfinished}, {"drop", drop},
                {"other-tool", other_tool}, {"hang", hang}};
  begin();
#ifdef WITH_MPI
  sct_init(0, "", MPI_COMM_WORLD);
#else
  IN("start");
#endif
  for (int i = 1; i < argc; i++)
    for (size_t j = 0; j < sizeof scenes / sizeof *scenes; j++)
      if (strcmp(argv[i], scenes[j].name) == 0) scenes[j].play();
  end();
}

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

/* Both ranks use the device for 20 ms, of which 10 are at the same time. */
static void together(void) {
#ifdef WITH_MPI
  MPI_Barrier(MPI_COMM_WORLD);
#endif
  IN("work", host_work(10 * MS * rank); launch(2, 0, 10); gpu_wait_for_stream(0));
  IN("host", host_work((70 + (1 - rank) * 10) * MS));
}

static void busy(const char *timer) { IN(timer, launch(10, 0, 10); gpu_wait_for_stream(0)); }

static void first(void) {
  busy("first");
  REPORT(); /* so that CUPTI holds no record */
}

static void second(void) { busy("second"); }

static void *fail_soon(void *unused) {
  host_work(30 * MS);
  cupti_shut_down(true);
  return NULL;
}

static void fail_in_wait(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, fail_soon, NULL);
  busy("interrupted");
  pthread_join(thread, NULL);
}

static void *launch_once(void *unused) {
  launch(1, 0, 1);
  return NULL;
}

static void crowd(void) {
  for (int i = 0; i < 300; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, launch_once, NULL);
    pthread_join(thread, NULL);
  }
  gpu_wait_for_stream(0);
}

static void unseen(void) {
  IN("seen", for (int i = 0; i < 70000; i++) gpu_launch(0, SPIN, 1000); gpu_wait_for_stream(0));
  IN("unseen", for (int i = 0; i < 70000; i++) gpu_launch_unseen(0, "internal", 1000);
     gpu_wait_for_stream(0));
}

static void outlast(void) {
  IN("long", launch(1, 1, 1000));
  IN("short", for (int i = 0; i < 100000; i++) gpu_launch(0, SPIN, 1000));
  IN("wait", gpu_wait_for_device(0));
}

static void polls(void) {
  IN("stream", launch(1, 0, 100); while (!gpu_query_stream(0)) host_work(10 * MS));
  IN("event", launch(1, 0, 50); while (!gpu_query_event(0)) host_work(10 * MS));
  IN("finished", gpu_query_event(0); host_work(20 * MS); gpu_query_event(0));
  IN("launching", launch(1, 0, 30); gpu_query_stream(0); host_work(10 * MS); launch(1, 1, 20);
     host_work(20 * MS); gpu_query_stream(0));
}

static void full_queue(void) {
  IN("loading", gpu_slow_next_launch(40 * MS); launch(1, 0, 10); gpu_wait_for_stream(0));
  gpu_limit_queue(30 * MS);
  IN("kernels", launch(10, 0, 10));
  gpu_wait_for_stream(0);
  gpu_begin_capture();
  launch(2, 0, 5);
  gpu_end_capture();
  IN(
      "large graph", for (int i = 0; i < 3; i++) {
        gpu_slow_next_launch(10 * MS);
        gpu_launch_graph(0);
      });
  gpu_wait_for_stream(0);
  IN("graphs", for (int i = 0; i < 10; i++) gpu_launch_graph(0));
  gpu_wait_for_stream(0);
}

/* The last launches rightly have no record. */
static void in_vain(void) {
  gpu_begin_capture();
  launch(3, 0, 1);
  gpu_end_capture();
  gpu_launch_wrongly();
}

static void running(void) {
  IN("running", launch(1, 0, 10); launch(1, 0, 5000); host_work(20 * MS));
}
static void input(void) { IN("input", host_work(300 * MS)); }
static void fatal_error(void) { cupti_shut_down(true); }
static void shut_down(void) { cupti_shut_down(false); }
static void hoard(void) { cupti_hoard_buffers(300); }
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
  } scenes[] = {{"init", gpu_init},
                {"known", known},
                {"nested", nested},
                {"threads", threads},
                {"turns", turns},
                {"together", together},
                {"many", many},
                {"unfinished", unfinished},
                {"first", first},
                {"second", second},
                {"fail-in-wait", fail_in_wait},
                {"crowd", crowd},
                {"unseen", unseen},
                {"outlast", outlast},
                {"polls", polls},
                {"full-queue", full_queue},
                {"in-vain", in_vain},
                {"running", running},
                {"input", input},
                {"fatal-error", fatal_error},
                {"shut-down", shut_down},
                {"hoard", hoard},
                {"drop", drop},
                {"other-tool", other_tool},
                {"hang", hang},
                {"reset", gpu_reset},
                {"destroy", gpu_destroy_context},
                {"take-records", cupti_take_records_as_other_tool},
                {"change-clock", cupti_change_clock_as_other_tool}};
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

/* An OMPT tool that only leaves the file "tool-started" when the runtime starts it. */
#include <stdio.h>

static int initialize(void *lookup, int device, void *data) {
  return fclose(fopen("tool-started", "w")) == 0;
}

static void finalize(void *data) {}

void *ompt_start_tool(unsigned version, const char *runtime) {
  static struct {
    int (*initialize)(void *, int, void *);
    void (*finalize)(void *);
    void *data;
  } tool = {initialize, finalize, NULL};
  return &tool;
}

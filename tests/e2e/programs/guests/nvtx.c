/* Marks ranges in every way that NVTX has. An argument picks a harder case. */
#include "guest.h"

#include <errno.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <time.h>

static nvtxEventAttributes_t *event(int kind, nvtxMessageValue_t message) {
  static nvtxEventAttributes_t made = {.version = NVTX_VERSION, .size = sizeof made};
  made.messageType = kind;
  made.message = message;
  return &made;
}
#define NARROW(text) event(NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = (text)})
#define WIDE(text) event(NVTX_MESSAGE_TYPE_UNICODE, (nvtxMessageValue_t){.unicode = (text)})
#define KEPT(text) event(NVTX_MESSAGE_TYPE_REGISTERED, (nvtxMessageValue_t){.registered = (text)})
#define PUSHED(push) ((push), nvtxRangePop())

static void tour(void) {
  nvtxDomainHandle_t io = nvtxDomainCreateA("io");
  nvtxInitialize(NULL);
  errno = EDOM;
  int level = nvtxRangePushA("outer"), error = errno;
  SAY("level %d, errno %d\n", level, error);
  for (int i = 0; i < 3; i++) PUSHED(nvtxRangePushW(L"\u00e9\u20ac\U0001F600"));
  PUSHED(nvtxRangePushEx(NARROW("event")));
  PUSHED(nvtxRangePushEx(WIDE(L"event")));
  PUSHED(nvtxRangePushA(NULL));
  nvtxMarkA("mark");
  nvtxDomainRangePushEx(io, KEPT(nvtxDomainRegisterStringA(io, "write")));
  nvtxDomainRangePop(nvtxDomainCreateW(L"io"));
  nvtxDomainRangeEnd(io, nvtxDomainRangeStartEx(io, KEPT(nvtxDomainRegisterStringW(io, L"read"))));
  nvtxRangeEnd(nvtxRangeStartA("started"));
  nvtxRangeEnd(nvtxRangeStartW(L"started"));
  nvtxRangeEnd(nvtxRangeStartEx(NARROW("started")));
  long sum = step();
  SAY("sum %ld\n", sum);
  level = nvtxRangePop();
  SAY("level %d\n", level);
  nvtxDomainDestroy(io);
}

static void overlap(void) {
  nvtxRangeId_t first = nvtxRangeStartA("first"), second = nvtxRangeStartA("second");
  nvtxRangeEnd(first);
  nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
  nvtxRangeEnd(second);
}

static void *end_range(void *id) {
  nvtxRangeEnd(*(nvtxRangeId_t *)id);
  PUSHED(nvtxRangePushA("worker"));
  return NULL;
}

static void cross(void) {
  for (int i = 0; i < 3; i++) {
    nvtxRangeId_t id = nvtxRangeStartA("handed over");
    pthread_t thread;
    pthread_create(&thread, NULL, end_range, &id);
    pthread_join(thread, NULL);
  }
}

static void number(int count, int pop) {
  for (int i = 0; i < count; i++) {
    char name[32];
    snprintf(name, sizeof name, "step %d", i);
    nvtxRangePushEx(KEPT(nvtxDomainRegisterStringA(NULL, name)));
    if (pop) nvtxRangePop();
  }
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "tour";
  nvtxRangePushA("main");
  begin();
  if (strcmp(way, "tour") == 0) tour();
  if (strcmp(way, "overlap") == 0) overlap();
  if (strcmp(way, "cross") == 0) cross();
  if (strcmp(way, "names") == 0) number(100000, 1);
  if (strcmp(way, "unbalanced") == 0) {
    number(1000, 0);
    for (int i = 0; i < 2000; i++) nvtxRangePop();
    nvtxRangeEnd(12345);
  }
  if (strcmp(way, "child") == 0) SAY("child %d\n", system(argv[2]));
  PUSHED(nvtxRangePushA("last"));
  SAY("done\n");
  end();
}

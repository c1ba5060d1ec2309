/* Leaves, switches and unloads what its stacks are made of, for long enough to be sampled at it.
 * Its argument is a library that it may load. */
#include "guest.h"

#include <atomic>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static std::atomic<bool> done;
static int file;

static void work() {
  for (volatile int i = 0; i < 2000;) i = i + 1;
  if (pwrite(file, "x", 1, 0) != 1) abort();
}

/* The rounds go by CPU time, so only what holds for every one of them can be printed. */
static void repeat(const char *what, bool (*round)()) {
  SCT_SCOPE("rounds");
  bool right = true;
  for (clock_t end = clock() + CLOCKS_PER_SEC / 5; clock() < end;)
    for (int i = 0; i < 100; i++) right &= round();
  SAY("%s: %s\n", what, right ? "right" : "wrong");
}

static int destroyed;
struct counted {
  ~counted() { destroyed++, work(); }
};

__attribute__((noinline)) static void descend_and_throw(int depth) {
  counted local;
  if (depth) descend_and_throw(depth - 1);
  if (!done) throw 42;
}

static bool exception() {
  destroyed = 0;
  try {
    descend_and_throw(9);
  } catch (int thrown) {
    return thrown == 42 && destroyed == 10;
  }
  return false;
}

static jmp_buf landing;

static int jump_out(const void *, const void *) {
  work();
  longjmp(landing, 1);
}

static bool jump() {
  static char pair[2];
  if (setjmp(landing)) return true;
  qsort(pair, 2, 1, jump_out);
  return false;
}

static ucontext_t scheduler, fibre;
static int turns;

static void fibre_body() {
  for (turns = 1; turns < 5; turns++) {
    work();
    swapcontext(&fibre, &scheduler);
  }
}

/* Its stack is small, has a hole on either side, and is gone afterwards. */
static bool user_level_thread() {
  size_t page = getpagesize(), size = 32 << 10;
  char *area = (char *)mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(area + page, size, PROT_READ | PROT_WRITE);
  getcontext(&fibre);
  fibre.uc_stack = {area + page, 0, size};
  fibre.uc_link = &scheduler;
  makecontext(&fibre, fibre_body, 0);
  for (int i = 0; i < 5; i++) swapcontext(&scheduler, &fibre);
  munmap(area, size + 2 * page);
  return turns == 5;
}

static void write_only() {
  for (int i = 0; i < 20; i++) turns += pwrite(file, "x", 1, 0);
}

/* The loader has bound pwrite by now, and so needs no room. */
static bool tiny_stack() {
  static char area[4096];
  memset(area, 1, sizeof area);
  getcontext(&fibre);
  fibre.uc_stack = {area, 0, sizeof area};
  fibre.uc_link = &scheduler;
  makecontext(&fibre, write_only, 0);
  swapcontext(&scheduler, &fibre);
  for (size_t i = 0; i < sizeof area - 1536; i++)
    if (area[i] != 1) return false;
  return true;
}

static void *load_and_unload(void *path) {
  while (!done) {
    void *library = dlopen((const char *)path, RTLD_NOW);
    if (!library) abort();
    ((void (*)(double))dlsym(library, "plugin_work"))(1e-4);
    dlclose(library);
  }
  return NULL;
}

int main(int, char **arguments) {
  file = open("file", O_WRONLY | O_CREAT, 0600);
  pthread_t loaders[2];
  for (pthread_t &loader : loaders) pthread_create(&loader, NULL, load_and_unload, arguments[1]);
  repeat("exceptions", exception);
  repeat("longjmp", jump);
  repeat("user-level threads", user_level_thread);
  repeat("a call on a file takes little stack", tiny_stack);
  done = true;
  for (pthread_t loader : loaders) pthread_join(loader, NULL);
  end();
}

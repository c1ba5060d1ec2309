/* Loads libsct, times on a thread, and unloads it before that thread ends. */
#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

static void *library;

static void *use(void *unused) {
  int timer = ((int (*)(const char *))dlsym(library, "sct_new_timer"))("loaded");
  ((void (*)(int))dlsym(library, "sct_start"))(timer);
  ((void (*)(int))dlsym(library, "sct_stop"))(timer);
  ((void (*)(int, int, int))dlsym(library, "sct_report"))(-255, -255, -255);
  dlclose(library);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  return !library || pthread_create(&thread, NULL, use, NULL) || pthread_join(thread, NULL);
}

/* With -DPLUGIN, a library that times something. Without, a program that loads it, calls it on a
 * thread, and unloads it before that thread ends. With -DTIMED that program has a timer too. */
#ifdef PLUGIN

#include <sct.h>

void work(void);
void work(void) {
  int timer = sct_new_timer("loaded");
  sct_start(timer);
  sct_stop(timer);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
}

#else

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#ifdef TIMED
#include <sct.h>
#endif

static void *use(void *plugin) {
  ((void (*)(void))dlsym(plugin, "work"))();
  dlclose(plugin);
  return NULL;
}

int main(int argc, char **argv) {
#ifdef TIMED
  SCT_SCOPE("main");
#endif
  pthread_t thread;
  void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (!plugin || pthread_create(&thread, NULL, use, plugin) || pthread_join(thread, NULL)) return 1;
  return signal(SIGUSR1, SIG_IGN) == SIG_ERR; /* sampling and snapshots redirect this call */
}

#endif

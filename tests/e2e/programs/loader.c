/* Loads each library that is named, privately as Python does, and calls its check_results. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
    if (!library) return fprintf(stderr, "%s\n", dlerror());
    if (((int (*)(void))dlsym(library, "check_results"))()) return 1;
  }
}

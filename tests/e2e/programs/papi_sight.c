/* Says whether PAPI is in the process, and whether the program could bind to it: by a symbol, or
 * by the library names that are its arguments. */
#include <sct.h>

#include <dlfcn.h>
#include <string.h>

int main(int argc, char **argv) {
  sct_start(sct_timer("t"));
  sct_stop_all();
  int mapped = 0,
      visible = dlsym(RTLD_DEFAULT, "PAPI_library_init") || dlsym(RTLD_DEFAULT, "pfm_initialize");
  for (int i = 1; i < argc; i++) visible |= dlopen(argv[i], RTLD_LAZY | RTLD_NOLOAD) != NULL;
  FILE *maps = fopen("/proc/self/maps", "r");
  for (char line[4096]; maps && fgets(line, sizeof line, maps);)
    mapped |= strstr(line, "libpapi") || strstr(line, "libpfm");
  printf("mapped %d, visible %d\n", mapped, visible);
  return !maps;
}

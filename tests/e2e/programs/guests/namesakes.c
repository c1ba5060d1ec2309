/* Uses namesakes/solver.c: linked to it with -DLINKED, and as the plugins that its arguments name.
 * It unloads each plugin after use, except between the words "keep" and "unload". */
#include "guest.h"

#include <dlfcn.h>

int solve(void);
void use_names_of_the_c_library(void);

int main(int argc, char **argv) {
  step();
#ifdef LINKED
  use_names_of_the_c_library();
  SAY("solved %d\n", solve());
#endif
  int keep = 0;
  for (int i = 1; i < argc; i++) {
    if (!strchr(argv[i], '/')) {
      keep = strcmp(argv[i], "keep") == 0;
      continue;
    }
    void *plugin = dlopen(argv[i], RTLD_NOW);
    if (!plugin) return puts(dlerror());
    SAY("solved %d\n", ((int (*)(void))dlsym(plugin, "solve"))());
    if (!keep) dlclose(plugin);
  }
  end();
}

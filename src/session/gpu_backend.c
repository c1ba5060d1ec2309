#include "session/gpu_backend.h"

#include "base/guard.h"
#include "base/helper.h"
#include "base/memory.h"
#include "hooks/cuda.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <string.h>

bool sct_gpu_backend_allowed(void) {
  return sct_setting_now("SCT_GPU") != 0 && sct_setting_now("SCT_ENABLE") != 0;
}

static void attach(const struct sct_hooks *hooks, int load_flags) {
  const char *path = getenv(SCT_CUDA_VARIABLE);
  if (!path || strncmp(basename(path), SCT_CUDA_LIBRARY, strlen(SCT_CUDA_LIBRARY)) != 0) return;
  void *backend = dlopen(path, RTLD_LAZY | load_flags);
  __typeof__(sct_cuda_attach) *attach_to = backend ? dlsym(backend, "sct_cuda_attach") : NULL;
  if (attach_to) attach_to(hooks);
}

/* Not so if libsct is linked statically, or was loaded as a plugin. */
static bool is_found_by_name(const struct sct_hooks *hooks) {
  void *program = dlopen(NULL, RTLD_LAZY);
  __typeof__(sct_hooks) *find = program ? dlsym(program, "sct_hooks") : NULL;
  return find && find() == hooks;
}

/* The user's own tool prevails. An empty variable means none. */
static void name_backend(void *unused) {
  (void)unused;
  char *path = getenv(SCT_CUDA_VARIABLE) ? NULL : sct_library_find(SCT_CUDA_LIBRARY);
  if (path) setenv(SCT_CUDA_VARIABLE, path, 0);
  free(path);
}

void sct_gpu_backend_request(const struct sct_hooks *hooks) {
  if (!getenv("SCT_GPU")) return;
  SCT_GUARD;
  if (sct_setting_now("SCT_GPU") != 1 || !sct_gpu_backend_allowed()) return;
  sct_try(name_backend, NULL);
  if (!is_found_by_name(hooks)) attach(hooks, 0);
  dlerror(); /* or the program would find our failed lookups there */
}

void sct_gpu_backend_wake(const struct sct_hooks *hooks) {
  SCT_GUARD;
  attach(hooks, RTLD_NOLOAD);
  dlerror();
}

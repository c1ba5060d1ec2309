/* A user of NVTX offers tables of functions, and the tool fills them in. The numbers and layouts
 * here are NVTX's binary interface, so that libsct builds without its headers. */
#include "config.h"

#include "sources/nvtx_tool.h"

#include "base/diagnostics.h"

#include <dlfcn.h>
#include <string.h>

atomic_bool sct_nvtx_is_on;

enum { CALLBACK_TABLES = 1, VERSION_TABLE = 3, NVTX_VERSION = 3 };
enum { PLAIN_MODULE = 1, MODULES = 7, MOST_FUNCTIONS = 16, RANGE_START = 5, RANGE_END = 7 };

typedef void (*function)(void);
typedef int initialiser(const void *(*exported)(uint32_t table));

/* Only two functions are called, but a tool may give up unless it finds every module. */
static const unsigned table_sizes[MODULES] = {0, 16, 9, 15, 7, 16, 7};
static function functions[MODULES][MOST_FUNCTIONS];
static function *tables[MODULES][MOST_FUNCTIONS + 1];

static int table_of(int module, function ***table, unsigned *count) {
  if (module < PLAIN_MODULE || module >= MODULES) return 0;
  for (unsigned i = 1; i < table_sizes[module]; i++) tables[module][i] = &functions[module][i];
  if (table) *table = tables[module];
  if (count) *count = table_sizes[module];
  return 1;
}

static void ignore_version(uint32_t version) { (void)version; }

static const void *exported(uint32_t table) {
  static const struct {
    size_t size;
    int (*of_module)(int module, function ***table, unsigned *count);
  } callbacks = {sizeof callbacks, table_of};
  static const struct {
    size_t size;
    uint32_t version, reserved;
    void (*tell_version)(uint32_t version);
  } version = {sizeof version, NVTX_VERSION, 0, ignore_version};
  if (table == CALLBACK_TABLES) return &callbacks;
  return table == VERSION_TABLE ? &version : NULL;
}

/* NULL, or why not. The library is never closed, as it may have started threads. */
static const char *attach(const char *path) {
  /* Looked up, because naming it makes the linker warn about every wholly static program. */
  __typeof__(dlopen) *open_library = dlsym(RTLD_DEFAULT, "dlopen");
  if (!open_library) return "a static program cannot load it";
  void *library = open_library(path, RTLD_LAZY);
  if (!library) return dlerror();
  initialiser *initialise = dlsym(library, "InitializeInjectionNvtx2");
  if (!initialise) return "it is no NVTX tool";
  if (!initialise(exported)) return "it declined";
  const function *plain = functions[PLAIN_MODULE];
  return plain[RANGE_START] && plain[RANGE_END] ? NULL : "it takes no started ranges";
}

bool sct_nvtx_tool_load(struct sct_nvtx_tool *tool, const char *path) {
  if (!path || !*path) return false;
  /* By any of its names: it would time each timer a second time. */
  static const char ours[] = "libsct-annotations.";
  if (strncmp(basename(path), ours, sizeof ours - 1) == 0) return false;
  const char *failure = attach(path);
  if (failure) {
    sct_warn("SCT_NVTX is ignored, as the tool in NVTX_INJECTION64_PATH cannot be used: %.200s",
             failure);
    return false;
  }
  tool->start = (uint64_t(*)(const char *))functions[PLAIN_MODULE][RANGE_START];
  tool->end = (void (*)(uint64_t))functions[PLAIN_MODULE][RANGE_END];
  return true;
}

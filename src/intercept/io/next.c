#include "intercept/io/next.h"

#include "base/loader_error.h"
#include "base/symbols.h"
#include "hooks/run_protocol.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

atomic_bool sct_io_has_layer;

/* For the calls that libsct itself makes to a name that the program has given another meaning. */
static struct { _Atomic uintptr_t start, end; } own_code[2];

static bool is_own_call(const void *caller) {
  for (int i = 0; i < 2; i++)
    if ((uintptr_t)caller >= own_code[i].start && (uintptr_t)caller < own_code[i].end) return true;
  return false;
}

static void find_own_code(void) {
  struct sct_object own[] = {sct_object_at(own_code), sct_object_named(SCT_RUN_LIBRARY)};
  for (int i = 0; i < 2; i++) {
    own_code[i].start = own[i].start;
    own_code[i].end = own[i].end;
  }
}

static bool is_c_library(struct sct_object object) {
  return sct_object_is(object, LIBC_SO) || sct_object_is(object, LIBPTHREAD_SO);
}

/* Whether the name is a string of the object's own, besides being in its table of symbols. A string
 * starts at an aligned place, or after the end of another. */
__attribute__((no_sanitize_address)) static bool spells_out(struct sct_object object,
                                                            const char *name) {
  uintptr_t symbols = (uintptr_t)sct_dynamic_table(object, DT_STRTAB);
  size_t size = sct_dynamic_number(object, DT_STRSZ), length = strlen(name);
  for (const char *at = NULL; (at = sct_object_find_text(object, name, at)); at++)
    if ((uintptr_t)at - symbols >= size && !at[length] && ((uintptr_t)at % 4 == 0 || !at[-1]))
      return true;
  return false;
}

/* A tool such as Darshan or a sanitizer has the C library's function behind its own, and looks that
 * up by its name. A library that has merely taken the name for itself does not. The linker may keep
 * a name only as the end of a longer one, but that happens to tools that wrap the whole family. */
static bool is_tool(struct sct_object object, const char *name) {
  if (!sct_object_imports(object, "dlsym")) return false;
  return (sct_object_defines(object, "read") && sct_object_defines(object, "pread")) ||
         spells_out(object, name);
}

/* Leaves `kept` NULL where the wrapper serves, and otherwise the C library's function there. */
static void look_up(struct sct_gate *gate, struct sct_gate *list_form) {
  SCT_KEEP_ERRNO;
  SCT_KEEP_DLERROR;
  void *next = dlsym(RTLD_NEXT, gate->name);
  if (!next) return; /* The C library was loaded before us, so no call comes here. */
  struct sct_object home = sct_object_at(next);
  bool libcs = is_c_library(home), meant = libcs || is_tool(home, gate->name);
  if (meant && !libcs) sct_io_has_layer = true;
  if (list_form) meant &= !list_form->kept && sct_object_holds(home, list_form->next);
  if (!meant) {
    find_own_code();
    gate->kept = sct_object_address(sct_object_named(LIBC_SO), gate->name);
    if (!gate->kept) gate->kept = next;
  }
  gate->next = next;
  if (meant) gate->target = gate->wrapper;
}

void *sct_io_choose_by_list(struct sct_gate *gate, const void *caller, struct sct_gate *list_form) {
  if (list_form && !list_form->next) look_up(list_form, NULL);
  if (!gate->next) look_up(gate, list_form);
  return !gate->kept ? gate->wrapper : is_own_call(caller) ? gate->kept : gate->next;
}

void *sct_io_choose(struct sct_gate *gate, const void *caller, void *const *arguments) {
  (void)arguments;
  return sct_io_choose_by_list(gate, caller, NULL);
}

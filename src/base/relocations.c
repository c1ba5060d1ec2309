#include "base/relocations.h"

#include "base/loader_error.h"
#include "base/symbols.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* ELF64_R_SYM or ELF32_R_SYM, and so on, as ElfW does it for types. */
#define ELF_NATIVE(name) _ElfW(ELF, __ELF_NATIVE_CLASS, name)

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers. */

/* Whether the place is in a writable segment, and if so whether the loader has since protected its
 * page. It does that to the whole pages of the RELRO segment. */
static bool is_data(struct sct_object object, uintptr_t place, bool *read_only) {
  uintptr_t page_mask = -(uintptr_t)getpagesize();
  bool writable = false;
  for (int i = 0; i < object.segment_count; i++) {
    const ElfW(Phdr) *segment = &object.segments[i];
    uintptr_t start = object.bias + segment->p_vaddr, end = start + segment->p_memsz;
    if (segment->p_type == PT_LOAD && place >= start && place < end)
      writable = segment->p_flags & PF_W;
    if (segment->p_type == PT_GNU_RELRO)
      *read_only = place >= (start & page_mask) && place < (end & page_mask);
  }
  return writable;
}

static void overwrite(struct sct_object object, void *_Atomic *place, void *address) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* on the protection of pages */
  bool read_only = false;
  if (!is_data(object, (uintptr_t)place, &read_only)) return;
  size_t size = (size_t)getpagesize();
  void *page = (void *)((uintptr_t)place & -size);
  pthread_mutex_lock(&lock);
  if (!read_only || mprotect(page, size, PROT_READ | PROT_WRITE) == 0) *place = address;
  if (read_only) mprotect(page, size, PROT_READ);
  pthread_mutex_unlock(&lock);
}

static void rebind_table(struct sct_object object, bool for_calls, sct_import_chooser *choose,
                         void *data) {
  const ElfW(Sym) *symbols = sct_dynamic_table(object, DT_SYMTAB);
  const char *names = sct_dynamic_table(object, DT_STRTAB);
  const ElfW(Rela) *relocations = sct_dynamic_table(object, for_calls ? DT_JMPREL : DT_RELA);
  size_t count =
      sct_dynamic_number(object, for_calls ? DT_PLTRELSZ : DT_RELASZ) / sizeof *relocations;
  /* Most name no symbol, and those come first. */
  for (size_t i = for_calls ? 0 : sct_dynamic_number(object, DT_RELACOUNT); i < count; i++) {
    const ElfW(Sym) *symbol = &symbols[ELF_NATIVE(R_SYM)(relocations[i].r_info)];
    uintptr_t address = object.bias + relocations[i].r_offset;
    if (symbol == symbols || relocations[i].r_addend || address % sizeof(void *)) continue;
    void *_Atomic *place = (void *)address;
    struct sct_import_place import = {symbol, names + symbol->st_name, *place, for_calls};
    void *chosen = choose(&import, data);
    if (chosen != import.bound) overwrite(object, place, chosen);
  }
}

/* NOLINTEND(performance-no-int-to-ptr) */

void sct_rebind_imports(struct sct_object object, sct_import_chooser *choose, void *data) {
  rebind_table(object, false, choose, data);
  /* Some processors have another form of relocations. */
  if (sct_dynamic_number(object, DT_PLTREL) == DT_RELA) rebind_table(object, true, choose, data);
}

bool sct_is_weak_import(const struct sct_import_place *import) {
  return import->symbol->st_shndx == SHN_UNDEF &&
         ELF_NATIVE(ST_BIND)(import->symbol->st_info) == STB_WEAK;
}

struct binding {
  struct sct_object own, library;
};

/* The place of a call that the loader has yet to bind points back into the object. */
static void *from_library(const struct sct_import_place *import, void *data) {
  const struct binding *binding = data;
  void *bound = import->bound;
  if (!sct_is_weak_import(import) || (bound && !sct_object_holds(binding->own, bound)))
    return bound;
  void *found = sct_object_address(binding->library, import->name);
  return found ? found : bound;
}

void sct_bind_own_imports_to(struct sct_object library) {
  struct binding binding = {sct_object_at((const void *)from_library), library};
  sct_rebind_imports(binding.own, from_library, &binding);
}

bool sct_bind_own_imports(const char *soname) {
  struct sct_object library = sct_object_named(soname);
  if (!library.path) return false;
  SCT_KEEP_DLERROR;
  sct_object_pin(library.path);
  sct_bind_own_imports_to(library);
  return true;
}

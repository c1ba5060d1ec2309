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

void sct_rebind_weak_imports(struct sct_object object,
                             void *(*choose)(const char *name, void *bound, void *data),
                             void *data) {
  const ElfW(Sym) *symbols = sct_dynamic_table(object, DT_SYMTAB);
  const char *names = sct_dynamic_table(object, DT_STRTAB);
  static const long tables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
  if (!sct_dynamic_table(object, DT_RELA)) return; /* the processor has another form of them */
  for (int table = 0; table < 2; table++) {
    const ElfW(Rela) *relocations = sct_dynamic_table(object, tables[table][0]);
    size_t count = sct_dynamic_number(object, tables[table][1]) / sizeof *relocations;
    /* Most name no symbol, and those come first. */
    for (size_t i = table ? 0 : sct_dynamic_number(object, DT_RELACOUNT); i < count; i++) {
      const ElfW(Sym) *symbol = &symbols[ELF_NATIVE(R_SYM)(relocations[i].r_info)];
      if (symbol->st_shndx != SHN_UNDEF || ELF_NATIVE(ST_BIND)(symbol->st_info) != STB_WEAK ||
          relocations[i].r_addend || (object.bias + relocations[i].r_offset) % sizeof(void *))
        continue;
      void *_Atomic *place = (void *)(object.bias + relocations[i].r_offset);
      void *bound = *place, *chosen = choose(names + symbol->st_name, bound, data);
      if (chosen != bound) overwrite(object, place, chosen);
    }
  }
}

/* NOLINTEND(performance-no-int-to-ptr) */

struct binding {
  struct sct_object own, library;
};

/* The place of a call that the loader has yet to bind points back into the object. */
static void *from_library(const char *name, void *bound, void *data) {
  const struct binding *binding = data;
  if (bound && !sct_object_holds(binding->own, bound)) return bound;
  void *found = sct_object_address(binding->library, name);
  return found ? found : bound;
}

bool sct_bind_own_imports(const char *soname) {
  struct binding binding = {.library = sct_object_named(soname)};
  if (!binding.library.path) return false;
  SCT_KEEP_DLERROR;
  binding.own = sct_object_at((const void *)from_library);
  sct_object_pin(binding.library.path);
  sct_rebind_weak_imports(binding.own, from_library, &binding);
  return true;
}

#include "base/relocations.h"

#include "base/loader_error.h"
#include "base/symbols.h"
#include "base/system_calls.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* ELF64_R_SYM or ELF32_R_SYM, and so on, as ElfW does it for types. */
#define ELF_NATIVE(name) _ElfW(ELF, __ELF_NATIVE_CLASS, name)

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers. */

/* The flags of the last segment of this type that has the place, or 0. Only its whole `unit`s
 * count. */
static ElfW(Word)
    flags_at(struct sct_object object, ElfW(Word) type, uintptr_t place, size_t unit) {
  ElfW(Word) flags = 0;
  for (int i = 0; i < object.segment_count; i++) {
    const ElfW(Phdr) *segment = &object.segments[i];
    uintptr_t start = object.bias + segment->p_vaddr, end = start + segment->p_memsz;
    if (segment->p_type == type && place >= (start & -unit) && place < (end & -unit))
      flags = segment->p_flags | PF_R;
  }
  return flags;
}

void sct_object_overwrite(struct sct_object object, const void *place, uintptr_t word) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* on the protection of pages */
  size_t size = (size_t)getpagesize();
  void *page = (void *)((uintptr_t)place & -size);
  ElfW(Word) flags = flags_at(object, PT_LOAD, (uintptr_t)place, 1);
  /* The loader protects the whole pages of the RELRO segment once it has written to them. */
  bool read_only = !(flags & PF_W) || flags_at(object, PT_GNU_RELRO, (uintptr_t)place, size);
  int protection = PROT_READ | (flags & PF_X ? PROT_EXEC : 0);
  pthread_mutex_lock(&lock);
  if (!read_only || mprotect(page, size, protection | PROT_WRITE) == 0)
    *(_Atomic uintptr_t *)place = word;
  if (read_only) mprotect(page, size, protection);
  pthread_mutex_unlock(&lock);
}

/* AddressSanitizer takes its own tables in an object, which hold such places too, for out of
 * bounds. */
SCT_UNSANITIZED static void rebind_table(struct sct_object object, bool for_calls,
                                         sct_import_chooser *choose, void *data) {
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
    struct sct_import_place import = {symbol, names + symbol->st_name, *(void *_Atomic *)address,
                                      for_calls};
    void *chosen = choose(&import, data);
    if (chosen != import.bound && flags_at(object, PT_LOAD, address, 1) & PF_W)
      sct_object_overwrite(object, (void *)address, (uintptr_t)chosen);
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

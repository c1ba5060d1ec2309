#include "session/snapshots/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* ELF64_R_SYM or ELF32_R_SYM, and so on, as ElfW does it for types. */
#define ELF_NATIVE(name) _ElfW(ELF, __ELF_NATIVE_CLASS, name)

struct request {
  struct sct_import *imports;
  size_t count;
  unsigned long long loads; /* how many objects the process had loaded at the last count */
};

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers. */

static const ElfW(Phdr) * segment_of(const struct dl_phdr_info *object, ElfW(Word) type) {
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == type) return &object->dlpi_phdr[i];
  return NULL;
}

/* An entry of the dynamic section, or 0. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, int tag) {
  const ElfW(Phdr) *segment = segment_of(object, PT_DYNAMIC);
  if (!segment) return 0;
  for (const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + segment->p_vaddr); entry->d_tag;
       entry++)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

/* The loader has added the object's base to the address, unless the section is read-only. */
const void *sct_dynamic_table(const struct dl_phdr_info *object, int tag) {
  uintptr_t address = dynamic_value(object, tag);
  return (void *)(address && address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

/* The loader has made the whole pages of the RELRO segment read-only. */
static void overwrite(const struct dl_phdr_info *object, void *_Atomic *entry, void *function) {
  const ElfW(Phdr) *relro = segment_of(object, PT_GNU_RELRO);
  uintptr_t page_size = (uintptr_t)getpagesize(), page = (uintptr_t)entry & -page_size;
  uintptr_t start = relro ? object->dlpi_addr + relro->p_vaddr : 0;
  bool read_only =
      relro && page >= (start & -page_size) && page + page_size <= start + relro->p_memsz;
  if (read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0) return;
  *entry = function;
  if (read_only) mprotect((void *)page, page_size, PROT_READ);
}

/* The entries of DT_JMPREL are all for calls, and may not be bound yet. Of those of DT_RELA, which
 * serves code built with -fno-plt, the ones that hold the function's address are taken. */
static void redirect_table(const struct dl_phdr_info *object, const struct request *request,
                           int table_tag, int size_tag) {
  const ElfW(Rela) *relocations = sct_dynamic_table(object, table_tag);
  const ElfW(Sym) *symbols = sct_dynamic_table(object, DT_SYMTAB);
  const char *names = sct_dynamic_table(object, DT_STRTAB);
  size_t count = dynamic_value(object, size_tag) / sizeof *relocations;
  for (size_t i = 0; relocations && i < count; i++) {
    const ElfW(Sym) *symbol = &symbols[ELF_NATIVE(R_SYM)(relocations[i].r_info)];
    /* A program that is not position-independent lends its own stub as the address of a function
     * whose address it takes. That stub is then the original, and must go on leading there. */
    bool lends_stub = symbol->st_shndx == SHN_UNDEF && symbol->st_value;
    if (ELF_NATIVE(ST_TYPE)(symbol->st_info) != STT_FUNC || lends_stub) continue;
    void *_Atomic *entry = (void *)(object->dlpi_addr + relocations[i].r_offset);
    const char *name = names + symbol->st_name;
    for (size_t j = 0; j < request->count; j++) {
      const struct sct_import *import = &request->imports[j];
      /* A process has thousands of entries, and the first letter rules out most of them. */
      if (*name == *import->name && import->original && strcmp(name, import->name) == 0 &&
          (table_tag == DT_JMPREL || *entry == import->original))
        overwrite(object, entry, import->replacement);
    }
  }
}

/* NOLINTEND(performance-no-int-to-ptr) */

static int count_loads(struct dl_phdr_info *object, size_t size, void *request) {
  (void)size;
  ((struct request *)request)->loads = object->dlpi_adds;
  return 1;
}

static int redirect_object(struct dl_phdr_info *object, size_t size, void *argument) {
  (void)size;
  const struct request *request = argument;
  if (object->dlpi_adds != request->loads) return 1;
  if (dynamic_value(object, DT_PLTREL) == DT_RELA)
    redirect_table(object, request, DT_JMPREL, DT_PLTRELSZ);
  /* With text relocations, the address may stand in code, which cannot be written. */
  if (!(dynamic_value(object, DT_FLAGS) & DF_TEXTREL))
    redirect_table(object, request, DT_RELA, DT_RELASZ);
  return 0;
}

/* An object that another thread is still loading must not be touched. dlsym waits for that thread,
 * so all is safe if nothing was added since before the calls to dlsym. */
void sct_redirect_imports(struct sct_import *imports, size_t count) {
  struct request request = {imports, count, 0};
  do {
    dl_iterate_phdr(count_loads, &request);
    for (size_t i = 0; i < count; i++) {
      imports[i].original = dlsym(RTLD_DEFAULT, imports[i].name);
      if (!imports[i].original) dlerror(); /* or else the program would get this message */
    }
  } while (dl_iterate_phdr(redirect_object, &request) != 0);
}

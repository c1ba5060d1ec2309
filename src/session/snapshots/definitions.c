#include "session/snapshots/definitions.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers. */

static const ElfW(Phdr) * segment_around(const struct dl_phdr_info *object, uintptr_t address) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
      return segment;
  }
  return NULL;
}

/* The loader adds the object's base to the value, so any address can be reached. */
static void redefine(const struct dl_phdr_info *object, const ElfW(Sym) * symbol, void *function) {
  _Atomic uintptr_t *value = (void *)&symbol->st_value;
  ElfW(Word) flags = segment_around(object, (uintptr_t)value)->p_flags;
  int protection = PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
  size_t page_size = (size_t)getpagesize();
  void *page = (void *)((uintptr_t)value & -page_size);
  if (mprotect(page, page_size, protection | PROT_WRITE) != 0) return;
  *value = (uintptr_t)function - object->dlpi_addr;
  mprotect(page, page_size, protection);
}

/* NOLINTEND(performance-no-int-to-ptr) */

struct hash_table {
  uint32_t buckets, first_symbol, filter_words, filter_shift;
  ElfW(Addr) filter[]; /* followed by the buckets, and then by a word for each symbol */
};

static uint32_t gnu_hash(const char *name) {
  uint32_t hash = 5381;
  for (; *name; name++) hash = 33 * hash + (unsigned char)*name;
  return hash;
}

/* The next definition of `name` after `previous`, or the first for NULL: each version has one. */
static const ElfW(Sym) *
    definition_of(const struct dl_phdr_info *object, const char *name, const ElfW(Sym) * previous) {
  const struct hash_table *table = sct_dynamic_table(object, DT_GNU_HASH);
  const ElfW(Sym) *symbols = sct_dynamic_table(object, DT_SYMTAB);
  const char *names = sct_dynamic_table(object, DT_STRTAB);
  if (!table || !table->buckets) return NULL;
  const uint32_t *buckets = (const void *)(table->filter + table->filter_words),
                 *words = buckets + table->buckets;
  for (uint32_t i = buckets[gnu_hash(name) % table->buckets]; i; i++) {
    const ElfW(Sym) *symbol = &symbols[i];
    if ((!previous || symbol > previous) && symbol->st_shndx != SHN_UNDEF &&
        strcmp(names + symbol->st_name, name) == 0)
      return symbol;
    if (words[i - table->first_symbol] & 1) break; /* the last of its bucket */
  }
  return NULL;
}

/* The original need not lie in the object: it may be the replacement of another copy of libsct. */
static int redefine_in(struct dl_phdr_info *object, size_t size, void *argument) {
  (void)size;
  const struct sct_import *import = argument;
  for (const ElfW(Sym) *symbol = NULL; (symbol = definition_of(object, import->name, symbol));)
    if (object->dlpi_addr + symbol->st_value == (uintptr_t)import->original)
      redefine(object, symbol, import->replacement);
  return 0;
}

/* The name under which the loader has the object that holds `code`: empty for the executable. */
static const char *object_name(const void *code) {
  Dl_info symbol;
  struct link_map *object;
  return dladdr1(code, &symbol, (void **)&object, RTLD_DL_LINKMAP) ? object->l_name : "";
}

bool sct_is_in_executable(const void *code) { return !*object_name(code); }

/* libsct.a may be part of a plugin, which must not be unloaded under the redirected calls. */
static void stay_loaded(void) {
  const char *name = object_name((void *)stay_loaded);
  if (*name) dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void sct_redirect_for_good(struct sct_import *imports, size_t count) {
  stay_loaded();
  sct_redirect_imports(imports, count);
  for (size_t i = 0; i < count; i++)
    if (imports[i].original) dl_iterate_phdr(redefine_in, &imports[i]);
}

struct question {
  uintptr_t code;
  const char *name;
};

static int holds_and_exports(struct dl_phdr_info *object, size_t size, void *argument) {
  (void)size;
  const struct question *question = argument;
  return segment_around(object, question->code) && definition_of(object, question->name, NULL);
}

bool sct_object_exports(const void *code, const char *name) {
  return dl_iterate_phdr(holds_and_exports, &(struct question){(uintptr_t)code, name});
}

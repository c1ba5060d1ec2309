#include "session/snapshots/definitions.h"

#include "base/symbols.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static int protection_at(struct sct_object object, uintptr_t address) {
  ElfW(Word) flags = 0;
  for (const ElfW(Phdr) *segment = object.segments;
       segment < object.segments + object.segment_count; segment++)
    if (segment->p_type == PT_LOAD && address - object.bias - segment->p_vaddr < segment->p_memsz)
      flags = segment->p_flags;
  return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

/* The loader adds the object's base to the value, so any address can be reached. */
static void redefine(struct sct_object object, const ElfW(Sym) * symbol, void *function) {
  _Atomic uintptr_t *value = (void *)&symbol->st_value;
  int protection = protection_at(object, (uintptr_t)value);
  size_t page_size = (size_t)getpagesize();
  char *page = (char *)value - (uintptr_t)value % page_size;
  if (mprotect(page, page_size, protection | PROT_WRITE) != 0) return;
  *value = (uintptr_t)function - object.bias;
  mprotect(page, page_size, protection);
}

/* The original need not lie in the object: it may be the replacement of another copy of libsct. */
static bool redefine_in(struct sct_object object, void *argument) {
  const struct sct_import *import = argument;
  for (const ElfW(Sym) *symbol = NULL;
       (symbol = sct_next_definition(object, import->name, symbol));)
    if (object.bias + symbol->st_value == (uintptr_t)import->original)
      redefine(object, symbol, import->replacement);
  return false;
}

void sct_redirect_for_good(struct sct_import *imports, size_t count) {
  sct_redirect_imports(imports, count);
  for (size_t i = 0; i < count; i++)
    if (imports[i].original) sct_any_object(redefine_in, &imports[i]);
}

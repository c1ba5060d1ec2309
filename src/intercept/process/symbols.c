#include "intercept/process/symbols.h"

/* The loader relocates the addresses in a dynamic section only where that is writable. */
static const void *address_in(struct sct_object object, uintptr_t address) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
  return (const void *)(address < object.bias ? object.bias + address : address);
}

/* A GNU hash table does not give the number of symbols. They end with the chain that starts last,
 * and the lowest bit marks the end of a chain. */
static size_t count_hashed(const uint32_t *hash) {
  uint32_t bucket_count = hash[0], first_hashed = hash[1], filter_words = hash[2], last = 0;
  const uint32_t *buckets = hash + 4 + filter_words * (sizeof(ElfW(Addr)) / sizeof *hash);
  const uint32_t *chains = buckets + bucket_count;
  for (uint32_t i = 0; i < bucket_count; i++)
    if (buckets[i] > last) last = buckets[i];
  if (last < first_hashed) return first_hashed;
  while (!(chains[last - first_hashed] & 1)) last++;
  return (size_t)last + 1;
}

static const ElfW(Dyn) * dynamic_entry(struct sct_object object, long tag) {
  for (int i = 0; i < object.segment_count; i++) {
    if (object.segments[i].p_type != PT_DYNAMIC) continue;
    const ElfW(Dyn) *entry = address_in(object, object.bias + object.segments[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag == tag) return entry;
  }
  return NULL;
}

static const void *dynamic_address(struct sct_object object, long tag) {
  const ElfW(Dyn) *entry = dynamic_entry(object, tag);
  return entry ? address_in(object, entry->d_un.d_ptr) : NULL;
}

/* The larger of `count` and the number of symbols up to the last that these relocations name. */
static size_t count_relocated(struct sct_object object, long table_tag, long size_tag,
                              size_t count) {
  const Elf64_Rela *relocations = dynamic_address(object, table_tag);
  const ElfW(Dyn) *bytes = dynamic_entry(object, size_tag);
  for (size_t i = 0; relocations && bytes && i < bytes->d_un.d_val / sizeof *relocations; i++)
    if (ELF64_R_SYM(relocations[i].r_info) >= count) count = ELF64_R_SYM(relocations[i].r_info) + 1;
  return count;
}

static size_t count_symbols(struct sct_object object) {
  const Elf_Symndx *old_hash = dynamic_address(object, DT_HASH);
  if (old_hash) return old_hash[1];
  const uint32_t *hash = dynamic_address(object, DT_GNU_HASH);
  size_t count = hash ? count_hashed(hash) : 0;
  if (count > 1 || sizeof(ElfW(Addr)) != sizeof(Elf64_Addr)) return count;
  /* GNU ld leaves the table of an executable that exports nothing empty, whatever it imports. */
  count = count_relocated(object, DT_RELA, DT_RELASZ, count);
  return count_relocated(object, DT_JMPREL, DT_PLTRELSZ, count);
}

struct sct_symbols sct_symbols_of(struct sct_object object) {
  return (struct sct_symbols){dynamic_address(object, DT_SYMTAB),
                              dynamic_address(object, DT_STRTAB), count_symbols(object)};
}

bool sct_symbols_have(struct sct_symbols symbols, enum sct_linkage linkage,
                      bool (*matches)(const char *name, const char *text), const char *text) {
  for (size_t i = 0; i < symbols.count; i++)
    if (matches(sct_symbol_name(symbols, i, linkage), text)) return true;
  return false;
}

#include "base/symbols.h"

#include <string.h>
#include <strings.h>

/* The loader relocates the addresses in a dynamic section only where that is writable. */
static const void *address_in(struct sct_object object, uintptr_t address) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
  return (const void *)(address < object.bias ? object.bias + address : address);
}

/* A GNU hash table. Each bucket holds the number of the first symbol of its chain, and a chain the
 * hashes of its symbols' names, in which the lowest bit marks the last. */
struct hash_table {
  uint32_t bucket_count, first_hashed;
  const uint32_t *buckets, *chains;
};

static struct hash_table hash_table_at(const uint32_t *words) {
  const uint32_t *buckets = words + 4 + words[2] * (sizeof(ElfW(Addr)) / sizeof *words);
  return (struct hash_table){words[0], words[1], buckets, buckets + words[0]};
}

/* The table does not give the number of symbols. They end with the chain that starts last. */
static size_t count_hashed(struct hash_table table) {
  uint32_t last = 0;
  for (uint32_t i = 0; i < table.bucket_count; i++)
    if (table.buckets[i] > last) last = table.buckets[i];
  if (last < table.first_hashed) return table.first_hashed;
  while (!(table.chains[last - table.first_hashed] & 1)) last++;
  return (size_t)last + 1;
}

/* The symbols from `*first` up to the number that is returned are those that may have this name. */
static size_t find_chain(struct hash_table table, const char *name, size_t *first) {
  uint32_t hash = 5381;
  for (const unsigned char *each = (const unsigned char *)name; *each; each++)
    hash = hash * 33 + *each;
  size_t last = *first = table.bucket_count ? table.buckets[hash % table.bucket_count] : 0;
  if (!last) return 0;
  while (!(table.chains[last - table.first_hashed] & 1)) last++;
  return last + 1;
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

const void *sct_dynamic_table(struct sct_object object, long tag) {
  const ElfW(Dyn) *entry = dynamic_entry(object, tag);
  return entry ? address_in(object, entry->d_un.d_ptr) : NULL;
}

size_t sct_dynamic_number(struct sct_object object, long tag) {
  const ElfW(Dyn) *entry = dynamic_entry(object, tag);
  return entry ? entry->d_un.d_val : 0;
}

/* The larger of `count` and the number of symbols up to the last that these relocations name. */
static size_t count_relocated(struct sct_object object, long table_tag, long size_tag,
                              size_t count) {
  const Elf64_Rela *relocations = sct_dynamic_table(object, table_tag);
  size_t bytes = sct_dynamic_number(object, size_tag);
  for (size_t i = 0; relocations && i < bytes / sizeof *relocations; i++)
    if (ELF64_R_SYM(relocations[i].r_info) >= count) count = ELF64_R_SYM(relocations[i].r_info) + 1;
  return count;
}

static size_t count_symbols(struct sct_object object) {
  const Elf_Symndx *old_hash = sct_dynamic_table(object, DT_HASH);
  if (old_hash) return old_hash[1];
  const uint32_t *hash = sct_dynamic_table(object, DT_GNU_HASH);
  size_t count = hash ? count_hashed(hash_table_at(hash)) : 0;
  if (count > 1 || sizeof(ElfW(Addr)) != sizeof(Elf64_Addr)) return count;
  /* GNU ld leaves the table of an executable that exports nothing empty, whatever it imports. */
  count = count_relocated(object, DT_RELA, DT_RELASZ, count);
  return count_relocated(object, DT_JMPREL, DT_PLTRELSZ, count);
}

struct sct_symbols sct_symbols_of(struct sct_object object) {
  const ElfW(Sym) *table = sct_dynamic_table(object, DT_SYMTAB);
  return (struct sct_symbols){table, sct_dynamic_table(object, DT_STRTAB),
                              table ? count_symbols(object) : 0};
}

bool sct_object_has(struct sct_object object, enum sct_linkage linkage,
                    bool (*matches)(const char *name, const char *text), const char *text) {
  struct sct_symbols symbols = sct_symbols_of(object);
  for (size_t i = 0; i < symbols.count; i++)
    if (matches(sct_symbol_name(symbols, i, linkage), text)) return true;
  return false;
}

const ElfW(Sym) *
    sct_next_definition(struct sct_object object, const char *name, const ElfW(Sym) * previous) {
  const ElfW(Sym) *table = sct_dynamic_table(object, DT_SYMTAB);
  const char *names = sct_dynamic_table(object, DT_STRTAB);
  const uint32_t *hash = sct_dynamic_table(object, DT_GNU_HASH);
  size_t first = 0;
  size_t end = hash ? find_chain(hash_table_at(hash), name, &first) : count_symbols(object);
  for (size_t i = previous ? (size_t)(previous - table) + 1 : first; table && names && i < end; i++)
    if (table[i].st_shndx != SHN_UNDEF && strcmp(names + table[i].st_name, name) == 0)
      return &table[i];
  return NULL;
}

const ElfW(Sym) * sct_symbol_defined(struct sct_object object, const char *name) {
  enum { OLD_VERSION = 0x8000 };
  const ElfW(Sym) *table = sct_dynamic_table(object, DT_SYMTAB), *symbol = NULL;
  const ElfW(Half) *versions = sct_dynamic_table(object, DT_VERSYM);
  do symbol = sct_next_definition(object, name, symbol);
  while (symbol && versions && versions[symbol - table] & OLD_VERSION);
  return symbol;
}

void *sct_object_address(struct sct_object object, const char *name) {
  const ElfW(Sym) *symbol = sct_symbol_defined(object, name);
  int type = symbol ? ELF64_ST_TYPE(symbol->st_info) : STT_NOTYPE;
  if (!symbol || type == STT_TLS || type == STT_GNU_IFUNC) return NULL;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
  return (void *)(object.bias + symbol->st_value);
}

static bool equals(const char *name, const char *text) { return strcmp(name, text) == 0; }

bool sct_symbol_starts_with(const char *name, const char *prefix) {
  return strncasecmp(name, prefix, strlen(prefix)) == 0;
}

bool sct_object_imports(struct sct_object object, const char *name) {
  return sct_object_has(object, SCT_IMPORTED, equals, name);
}

bool sct_object_has_prefix(struct sct_object object, enum sct_linkage linkage, const char *prefix) {
  return sct_object_has(object, linkage, sct_symbol_starts_with, prefix);
}

bool sct_object_is(struct sct_object object, const char *soname) {
  if (!object.path || !*object.path) return false;
  const char *names = sct_dynamic_table(object, DT_STRTAB);
  size_t own_name = sct_dynamic_number(object, DT_SONAME);
  return equals(strchr(soname, '/') ? object.path : basename(object.path), soname) ||
         (own_name && equals(names + own_name, soname));
}

static bool is_named(struct sct_object object, void *soname) {
  return sct_object_is(object, soname);
}

struct sct_object sct_object_named(const char *soname) {
  return sct_first_object(is_named, soname);
}

/* The libraries that have been met, by the names under which they are needed. */
struct queue {
  const char *names[256];
  size_t count;
};

static void add_needed(struct queue *queue, struct sct_object object) {
  const char *names = sct_dynamic_table(object, DT_STRTAB);
  for (const ElfW(Dyn) *entry = dynamic_entry(object, DT_NEEDED); entry && entry->d_tag; entry++) {
    if (entry->d_tag != DT_NEEDED) continue;
    const char *needed = names + entry->d_un.d_val;
    size_t at = 0;
    while (at < queue->count && !equals(queue->names[at], needed)) at++;
    if (at == queue->count && at < sizeof queue->names / sizeof *queue->names)
      queue->names[queue->count++] = needed;
  }
}

struct sct_object sct_first_reached(struct sct_object object, sct_object_test *test,
                                    const void *data) {
  struct queue queue;
  queue.count = 0;
  for (size_t next = 0;; object = sct_object_named(queue.names[next++])) {
    if (object.path && test(object, (void *)data)) return object;
    add_needed(&queue, object);
    if (next == queue.count) return (struct sct_object){0};
  }
}

static bool has_address(struct sct_object object, void *name) {
  return sct_object_address(object, name) != NULL;
}

void *sct_object_reaches(struct sct_object object, const char *name) {
  return sct_object_address(sct_first_reached(object, has_address, name), name);
}

#include "naming/symbol_table.h"

#include <string.h>

static int rank_of_binding(int binding) {
  return binding == STB_GLOBAL ? 2 : binding == STB_WEAK ? 1 : 0;
}

/* Of several names for one address the best comes last, where a search backwards meets it first. */
static int order_symbols(const void *left, const void *right) {
  const struct sct_symbol *a = left, *b = right;
  int order = SCT_ORDER(a->start, b->start);
  if (!order) order = SCT_ORDER(rank_of_binding(a->binding), rank_of_binding(b->binding));
  if (!order) order = SCT_ORDER(b->end, a->end);
  return order ? order : SCT_ORDER(b->index, a->index);
}

sct_symbol_table sct_read_symbols(Dwfl_Module *module) {
  sct_symbol_table table = {0};
  const char *unit = NULL;
  for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
    GElf_Sym symbol;
    GElf_Addr start;
    const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
    if (name && GELF_ST_TYPE(symbol.st_info) == STT_FILE) unit = *name ? name : NULL;
    /* Those with $ mark where code and data begin on Arm. */
    if (!name || !*name || *name == '$' || symbol.st_shndx == SHN_UNDEF) continue;
    int type = GELF_ST_TYPE(symbol.st_info);
    if (type == STT_SECTION || type == STT_FILE || type == STT_TLS) continue;
    int binding = GELF_ST_BIND(symbol.st_info);
    *SCT_PUSH(table) = (struct sct_symbol){name,
                                           start,
                                           start + symbol.st_size,
                                           .binding = binding,
                                           .index = i,
                                           .unit = binding == STB_LOCAL ? unit : NULL};
  }
  SCT_SORT(table, order_symbols);
  GElf_Addr furthest_end = 0;
  SCT_EACH (symbol, table) {
    if (symbol->end > furthest_end) furthest_end = symbol->end;
    symbol->furthest_end = furthest_end;
  }
  return table;
}

const struct sct_symbol *sct_symbol_at(const sct_symbol_table *table, GElf_Addr address) {
  size_t after = 0; /* becomes the first symbol that starts after the address */
  for (size_t high = table->count; after < high;) {
    size_t middle = after + (high - after) / 2;
    if (table->at[middle].start <= address)
      after = middle + 1;
    else
      high = middle;
  }
  for (size_t i = after; i > 0 && table->at[i - 1].furthest_end > address; i--)
    if (table->at[i - 1].end > address) return &table->at[i - 1];
  return after > 0 && table->at[after - 1].start == address ? &table->at[after - 1] : NULL;
}

/* The parts of a global function, such as solve.cold, are static too. */
bool sct_has_namesake(const sct_symbol_table *table, const struct sct_symbol *symbol) {
  size_t length = strcspn(symbol->name, ".");
  bool is_static = false, has_global = false;
  if (!symbol->unit || !length) return false;
  SCT_EACH (other, *table) {
    if (*other->name != *symbol->name || strncmp(other->name, symbol->name, length) != 0 ||
        (other->name[length] && other->name[length] != '.'))
      continue;
    if (other->unit && other->unit != symbol->unit) return true;
    if (!other->name[length]) *(other->unit ? &is_static : &has_global) = true;
  }
  return is_static && has_global;
}

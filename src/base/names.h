/* The name table keeps one copy of each string, so that names compare by address. */
#ifndef SCT_BASE_NAMES_H
#define SCT_BASE_NAMES_H

#include "base/map.h"
#include "base/memory.h"

/* All zeros is an empty table. */
struct sct_names {
  SCT_ARRAY(char *) texts;
  struct sct_map by_hash;
};

/* The position of `text` in `texts`, or -1. */
int sct_names_find(const struct sct_names *names, const char *text);
/* The same, adding a copy if there is none. The copy lives as long as the table. */
int sct_names_add(struct sct_names *names, const char *text);
void sct_names_free(struct sct_names *names);

#endif

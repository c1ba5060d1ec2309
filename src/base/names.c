#include "base/names.h"

#include <string.h>

/* Texts with equal hashes are told apart by the second half of the key. */
static int look_up(const struct sct_names *names, const char *text, uint64_t hash, int *clashes) {
  for (*clashes = 0;; ++*clashes) {
    int index = sct_map_get(&names->by_hash, hash, (uint64_t)*clashes);
    if (index < 0 || strcmp(names->texts.at[index], text) == 0) return index;
  }
}

int sct_names_find(const struct sct_names *names, const char *text) {
  int clashes;
  return look_up(names, text, sct_hash_text(text), &clashes);
}

int sct_names_add(struct sct_names *names, const char *text) {
  uint64_t hash = sct_hash_text(text);
  int clashes, index = look_up(names, text, hash, &clashes);
  if (index >= 0) return index;
  index = (int)names->texts.count;
  char **entry = SCT_PUSH(names->texts);
  *entry = sct_copy(text);
  sct_map_put(&names->by_hash, hash, (uint64_t)clashes, index);
  return index;
}

void sct_names_free(struct sct_names *names) {
  SCT_EACH (text, names->texts) free(*text);
  free(names->texts.at);
  sct_map_free(&names->by_hash);
  *names = (struct sct_names){0};
}

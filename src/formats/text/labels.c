/* Long names in a narrow column. */
#include "formats/text/document.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"

#include <stdint.h>
#include <string.h>

/* Bytes that are shown before the first one in which two names differ. */
enum { LEAD_IN = 6 };

/* The texts that are printed alike. */
struct likeness {
  const char *first;
  size_t shared; /* the bytes that all begin with; SIZE_MAX if they are the same text */
};

/* Numbers the distinct ways in which texts are printed. */
static size_t number_as_printed(struct sct_names *printed, const char *text, int width) {
  char *label = NULL;
  size_t size;
  FILE *out = open_memstream(&label, &size);
  if (out) {
    sct_text_print(out, text, width);
    fclose(out);
  }
  size_t number = (size_t)sct_names_add(printed, label ? label : text);
  free(label);
  return number;
}

/* For each text, where it starts to differ from those printed alike, or SIZE_MAX. To be freed. */
static size_t *find_clashes(char *const *texts, size_t count, int width) {
  struct sct_names printed = {0};
  struct likeness *likenesses = sct_alloc(count, sizeof *likenesses);
  size_t *found = sct_alloc(count, sizeof *found);
  for (size_t i = 0; i < count; i++) {
    found[i] = number_as_printed(&printed, texts[i], width);
    struct likeness *alike = &likenesses[found[i]];
    if (!alike->first) *alike = (struct likeness){texts[i], SIZE_MAX};
    size_t at = 0;
    while (texts[i][at] && texts[i][at] == alike->first[at]) at++;
    if (texts[i][at] != alike->first[at] && at < alike->shared) alike->shared = at;
  }
  for (size_t i = 0; i < count; i++)
    found[i] = sct_text_width(texts[i]) > width ? likenesses[found[i]].shared : SIZE_MAX;
  free(likenesses);
  sct_names_free(&printed);
  return found;
}

static char *from_difference(const char *text, size_t differs) {
  size_t indent = strspn(text, " ");
  if (differs == SIZE_MAX || differs <= indent + LEAD_IN) return sct_copy(text);
  const char *start = text + differs - LEAD_IN;
  while (((unsigned char)*start & 0xc0) == 0x80) start++;
  return sct_format("%*s...%s", (int)indent, "", start);
}

void sct_tell_apart(char **texts, size_t count, int width) {
  char **labels = sct_alloc(count, sizeof *labels);
  size_t *clashes = find_clashes(texts, count, width);
  for (size_t i = 0; i < count; i++) labels[i] = from_difference(texts[i], clashes[i]);
  /* Names may differ in several places, far apart. Those that are still alike get a number. */
  struct sct_names printed = {0}, numbered = {0};
  const char **owners = sct_alloc(count, sizeof *owners);
  for (size_t i = 0; i < count; i++) {
    const char **owner = &owners[number_as_printed(&printed, labels[i], width)];
    if (!*owner) *owner = texts[i];
    if (strcmp(*owner, texts[i]) != 0 && sct_text_width(texts[i]) > width)
      sct_append(&labels[i], " #%d", 2 + sct_names_add(&numbered, texts[i]));
    texts[i] = labels[i];
  }
  sct_names_free(&printed);
  sct_names_free(&numbered);
  free(owners);
  free(clashes);
  free(labels);
}

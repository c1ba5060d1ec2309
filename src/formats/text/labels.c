/* Long names in a narrow column. */
#include "formats/text/document.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"

#include <stdint.h>
#include <string.h>

/* Bytes that are shown before the first one in which two names differ. */
enum { LEAD_IN = 6 };
enum { SHORTEST_NAME = 8 };

/* The texts that are printed alike. */
struct likeness {
  const char *first;
  size_t shared; /* the bytes that all begin with; SIZE_MAX if they are the same text */
};

/* To be freed. */
static char *as_printed(const char *text, int width) {
  char *label = NULL;
  size_t size;
  FILE *out = open_memstream(&label, &size);
  if (out) {
    sct_text_print(out, text, width);
    fclose(out);
  }
  return label ? label : sct_copy(text);
}

/* Numbers the distinct ways in which texts are printed. */
static size_t number_as_printed(struct sct_names *printed, const char *text, int width) {
  char *label = as_printed(text, width);
  size_t number = (size_t)sct_names_add(printed, label);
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

const char *sct_place_in_label(const char *text) {
  const char *open = strrchr(text, '('), *colon = strrchr(text, ':');
  int end = 0;
  if (!open || open <= text + strspn(text, " ") || open[-1] != ' ' || !colon || colon < open)
    return NULL;
  (void)sscanf(colon, ":%*[0-9])%n", &end);
  return end && !colon[end] ? open - 1 : NULL;
}

/* Without as many of its modules or namespaces as it takes, but for those within brackets. */
static const char *unqualified(const char *name, int width) {
  const char *last = name;
  int open = 0;
  for (const char *at = name; *at; at++) {
    open += (strchr("<({", *at) != NULL) - (strchr(">)}", *at) != NULL);
    if (open || strncmp(at, "::", 2) != 0) continue;
    if (sct_text_width(last) <= width) break;
    last = at + 2;
  }
  return last;
}

/* A function's name gives way before its file and line do. NULL for other texts, and those that
 * fit. */
static char *shortened_function(const char *text, int width) {
  const char *place = sct_place_in_label(text);
  if (sct_text_width(text) <= width || (!place && !strstr(text, "::"))) return NULL;
  int indent = (int)strspn(text, " "),
      room = width - indent - sct_text_width(place ? place : "...");
  if (!place) {
    const char *last = unqualified(text + indent, room);
    return sct_text_width(last) > room ? NULL : sct_format("%*s...%s", indent, "", last);
  }
  if (room < SHORTEST_NAME) room = SCT_PAGE_WIDTH - indent - sct_text_width(place);
  if (room < SHORTEST_NAME) return NULL;
  char *name = sct_format("%.*s", (int)(place - text) - indent, text + indent);
  const char *last = unqualified(name, room);
  char *shortened = as_printed(last, sct_text_width(last) > room ? room : 0),
       *label = sct_format("%*s%s%s", indent, "", shortened, place);
  free(shortened);
  free(name);
  return label;
}

void sct_tell_apart(char **texts, size_t count, int width) {
  char **labels = sct_alloc(count, sizeof *labels);
  size_t *clashes = find_clashes(texts, count, width);
  for (size_t i = 0; i < count; i++) {
    labels[i] = clashes[i] == SIZE_MAX ? shortened_function(texts[i], width) : NULL;
    if (!labels[i]) labels[i] = from_difference(texts[i], clashes[i]);
  }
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

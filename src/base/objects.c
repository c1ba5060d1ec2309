#include "base/objects.h"

#include <dlfcn.h>

struct search {
  sct_object_test *test;
  void *data;
  struct sct_object last;
};

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  struct sct_object object = {.path = info->dlpi_name,
                              .start = UINTPTR_MAX,
                              .bias = info->dlpi_addr,
                              .segments = info->dlpi_phdr,
                              .segment_count = info->dlpi_phnum};
  for (int i = 0; i < object.segment_count; i++) {
    if (object.segments[i].p_type != PT_LOAD) continue;
    /* Loadable segments are in ascending order. */
    uintptr_t start = object.bias + object.segments[i].p_vaddr;
    if (start < object.start) object.start = start;
    object.end = start + object.segments[i].p_memsz;
  }
  search->last = object;
  return search->test(object, search->data);
}

struct sct_object sct_first_object(sct_object_test *test, const void *data) {
  struct search search = {.test = test, .data = (void *)data};
  return dl_iterate_phdr(visit, &search) ? search.last : (struct sct_object){0};
}

static bool is_any(struct sct_object object, void *unused) {
  (void)object, (void)unused;
  return true;
}

struct sct_object sct_executable_object(void) {
  return sct_first_object(is_any, NULL);
}

static bool holds(struct sct_object object, void *address) {
  return sct_object_holds(object, address);
}

struct sct_object sct_object_at(const void *address) {
  return sct_first_object(holds, address);
}

/* Not memmem: AddressSanitizer replaces it, and forbids reading across the program's constants. */
__attribute__((no_sanitize_address)) static const char *find(const char *start, const char *end,
                                                             const char *text) {
  for (const char *at = start; at < end; at++) {
    size_t same = 0;
    while (text[same] && at + same < end && at[same] == text[same]) same++;
    if (!text[same]) return at;
  }
  return NULL;
}

static const char *find_in_segments(struct sct_object object, unsigned access, const char *text,
                                    const char *from) {
  for (int i = 0; i < object.segment_count; i++) {
    const ElfW(Phdr) *segment = &object.segments[i];
    if (segment->p_type != PT_LOAD || (segment->p_flags & (PF_R | PF_W)) != access) continue;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
    const char *start = (const char *)(object.bias + segment->p_vaddr);
    const char *found =
        find((uintptr_t)from > (uintptr_t)start ? from : start, start + segment->p_filesz, text);
    if (found) return found;
  }
  return NULL;
}

const char *sct_object_find_text(struct sct_object object, const char *text, const char *from) {
  return find_in_segments(object, PF_R, text, from);
}

bool sct_object_has_in_data(struct sct_object object, const char *text) {
  return find_in_segments(object, PF_R | PF_W, text, NULL) != NULL;
}

void sct_object_pin(const char *path) {
  if (path && *path) dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
}

static int count_changes(struct dl_phdr_info *info, size_t size, void *changes) {
  (void)size;
  *(unsigned long long *)changes = info->dlpi_adds + info->dlpi_subs;
  return 1;
}

unsigned long long sct_loader_changes(void) {
  unsigned long long changes = 0;
  dl_iterate_phdr(count_changes, &changes);
  return changes;
}

/* Finds the object around an address from the list that the loader keeps for debuggers. Its other
 * ways take a lock, or need glibc 2.35. Another thread may change or free that list meanwhile, so
 * nothing in it is trusted. */
#include "base/objects.h"
#include "base/uncertain_memory.h"
#include "sources/unwind/rule.h"

#include <string.h>

enum { MOST_OBJECTS = 8192, MOST_SEGMENTS = 64 };

/* Its headers need not lie at its bias, as those of libraries do. */
static struct sct_code_range executable;
static uintptr_t first_link;

static void add_segment(struct sct_code_range *object, uintptr_t bias, const ElfW(Phdr) * segment) {
  uintptr_t start = bias + segment->p_vaddr;
  if (segment->p_type == PT_GNU_EH_FRAME) object->table = start;
  if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) return;
  if (!object->end) object->start = start;
  object->end = start + segment->p_memsz;
}

void sct_code_ranges_prepare(void) {
  if (executable.end) return;
  struct sct_object first = sct_executable_object();
  for (int i = 0; i < first.segment_count; i++)
    add_segment(&executable, first.bias, &first.segments[i]);
#ifdef __GLIBC__
  first_link = (uintptr_t)_r_debug.r_map;
#endif
}

/* Of the last object that begins before `address`. */
static uintptr_t nearest_bias(uintptr_t address) {
  uintptr_t nearest = 0, next = first_link;
  struct link_map link;
  for (int i = 0; i < MOST_OBJECTS && next && sct_copy_if_readable(&link, next, sizeof link); i++) {
    next = (uintptr_t)link.l_next;
    if (link.l_addr > address || link.l_addr < nearest) continue;
    nearest = link.l_addr;
    /* The dynamic section mostly follows the code. */
    if (nearest && address < (uintptr_t)link.l_ld) break;
  }
  return nearest;
}

static struct sct_code_range library_at(uintptr_t bias) {
  struct sct_code_range library = {0};
  struct sct_read_window window;
  window.start = 0;
  ElfW(Ehdr) header;
  ElfW(Phdr) segment;
  if (!sct_window_read(&window, &header, bias, sizeof header) ||
      memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return library;
  for (size_t i = 0; i < header.e_phnum && i < MOST_SEGMENTS; i++)
    if (sct_window_read(&window, &segment, bias + header.e_phoff + i * sizeof segment,
                        sizeof segment))
      add_segment(&library, bias, &segment);
  return library;
}

struct sct_code_range sct_code_range_at(uintptr_t address) {
  if (address >= executable.start && address < executable.end) return executable;
  struct sct_code_range library = library_at(nearest_bias(address));
  if (address >= library.start && address < library.end) return library;
  uintptr_t page = address & -(uintptr_t)SCT_LEAST_PAGE;
  return (struct sct_code_range){page, page + SCT_LEAST_PAGE, 0};
}

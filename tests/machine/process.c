/* Joins a process to the machine, and knows its threads and its libraries. */
#include "preload.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct machine *machine;

static struct object {
  uintptr_t start, end;
  enum caller kind;
} objects[16], mpich;
static int object_count;

static bool holds(const struct object *object, const void *code) {
  return (uintptr_t)code >= object->start && (uintptr_t)code < object->end;
}

bool is_in_mpich(const void *code) { return holds(&mpich, code); }

enum caller caller_at(const void *code) {
  for (const struct object *object = objects; object < objects + object_count; object++)
    if (holds(object, code)) return object->kind;
  return OTHER_LIBRARY;
}

struct thread *thread_with(int id) {
  EACH_THREAD(thread)
  if (thread->id == id) return thread;
  return NULL;
}

/* By the thread's id, since a fork copies thread-local variables and an exec loses them. */
struct thread *self(void) {
  int id = (int)kernel(SYS_gettid, 0, 0, 0, 0, 0, 0);
  struct thread *thread = thread_with(id);
  if (thread) return thread;
  int index = machine->thread_count++;
  if (index >= MOST_THREADS) abort();
  thread = &machine->threads[index];
  thread->process = (int)kernel(SYS_getpid, 0, 0, 0, 0, 0, 0);
  thread->parent_process = (int)kernel(SYS_getppid, 0, 0, 0, 0, 0, 0);
  thread->born = machine->now;
  thread->sleeps = 1; /* libsct takes counts of 0 for a kernel that keeps none */
  thread->id = id;
  return thread;
}

/* The string functions may be a sanitizer's, which is not ready yet. */
static const char *after(const char *prefix, const char *text) {
  while (*prefix && *prefix == *text) prefix++, text++;
  return *prefix ? NULL : text;
}

static const char *variable(char **environment, const char *assignment) {
  const char *value = NULL;
  while (*environment && !value) value = after(assignment, *environment++);
  return value;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *environment) {
  (void)size;
  const char *name = info->dlpi_name, *reads = variable(environment, "MACHINE_COUNTER_READS=");
  bool has_suffix = false;
  for (const char *at = name; *at; at++) {
    has_suffix = *at == '.' || (has_suffix && *at != '/');
    if (*at == '/') name = at + 1;
  }
  if (reads && after("libsct.so", name)) script_counter(info->dlpi_addr, reads);
  struct object object = {.start = UINTPTR_MAX, .kind = after("libsct", name) ? LIBSCT : PROGRAM};
  for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
       part++) {
    if (part->p_type != PT_LOAD) continue;
    if (object.start == UINTPTR_MAX) object.start = info->dlpi_addr + part->p_vaddr;
    object.end = info->dlpi_addr + part->p_vaddr + part->p_memsz;
  }
  if (after("libmpich.", name) || after("libmpi.so.12", name)) mpich = object;
  /* The tests' own libraries count as the program. Only those that play a part have a suffix. */
  bool plays = after("libhardware.", name) || after("libcuda.", name) || after("libcupti.", name);
  if (!has_suffix || object.kind == LIBSCT || plays) objects[object_count++] = object;
  return 0;
}

/* The library is linked with -z initfirst, so this runs before libsct reads a clock, and even
 * before the C library has its environment. */
__attribute__((constructor)) static void join(int argc, char **argv, char **environment) {
  (void)argc, (void)argv;
  const char *path = variable(environment, MACHINE_VARIABLE "=");
  long file = kernel(SYS_openat, AT_FDCWD, (long)path, O_RDWR, 0, 0, 0);
  if (file < 0) abort();
  long memory = kernel(SYS_mmap, 0, sizeof *machine, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  machine = (void *)memory; /* NOLINT(performance-no-int-to-ptr) */
  kernel(SYS_close, file, 0, 0, 0, 0, 0);
  self()->timer.expiry = 0; /* an exec deletes it */
  dl_iterate_phdr(note_object, environment);
}

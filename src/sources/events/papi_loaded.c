/* Loads a PAPI for libsct alone.
 *
 * PAPI runs one event set per thread and component, and PAPI_shutdown ends them all, so two users
 * cannot share one. dlmopen would give us our own, but with a second C library, whose thread keys
 * collide with the program's, and which crashes on the dlopen(RTLD_GLOBAL) of PAPI's GPU
 * components. So we load copies of the files, edited so that nothing else can bind to them. */
#include "config.h"

#include "sources/events/papi_library.h"

#include "sources/events/source.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char failure[256];

static void *fail(const char *reason) {
  snprintf(failure, sizeof failure, "PAPI cannot be loaded (%s)", reason);
  return NULL;
}

/* Returns a descriptor, or -1 with errno set. */
static int copy_to_memory(const char *path, size_t *size) {
  int file = open(path, O_RDONLY | O_CLOEXEC), copy = -1;
  struct stat status;
  struct rlimit limit;
  if (file < 0) return -1;
  if (fstat(file, &status) == 0 && getrlimit(RLIMIT_FSIZE, &limit) == 0) {
    *size = (size_t)status.st_size;
    errno = EFBIG; /* writing past 'ulimit -f' would kill the program */
    if (*size <= limit.rlim_cur)
      copy = sct_move_descriptor_up(memfd_create(basename(path), MFD_CLOEXEC));
  }
  for (off_t done = 0; copy >= 0 && done < status.st_size;) {
    if (sendfile(copy, file, &done, *size - (size_t)done) > 0) continue;
    close(copy);
    copy = -1;
  }
  close(file);
  return copy;
}

/* Where in the file an address of the library comes from. */
static char *in_file(char *file, ElfW(Addr) address) {
  const ElfW(Ehdr) *header = (void *)file;
  const ElfW(Phdr) *segment = (void *)(file + header->e_phoff);
  while (segment->p_type != PT_LOAD || address - segment->p_vaddr >= segment->p_filesz) segment++;
  return file + segment->p_offset + (address - segment->p_vaddr);
}

/* PAPI's copy gives up its name for DT_SYMBOLIC, so that it calls its own functions and not those
 * of the program's PAPI. libpfm's copy is named Libpfm, and PAPI's copy asks for that. */
static void make_private(char *file, const struct link_map *original) {
  ElfW(Dyn) *entries = (void *)in_file(file, (ElfW(Addr))original->l_ld - original->l_addr);
  ElfW(Dyn) *entry = entries;
  while (entry->d_tag != DT_STRTAB) entry++;
  char *strings = in_file(file, entry->d_un.d_ptr);
  for (entry = entries; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag != DT_SONAME && entry->d_tag != DT_NEEDED) continue;
    char *name = strings + entry->d_un.d_val;
    if (strncmp(name, "libpfm.", 7) == 0)
      *name = 'L';
    else if (entry->d_tag == DT_SONAME)
      entry->d_tag = DT_SYMBOLIC;
  }
}

/* Takes the place of syscall() in the copies, which open their counters with that. */
static long papis_syscall(long number, ...) {
  long argument[6];
  va_list list;
  va_start(list, number);
  for (int i = 0; i < 6; i++) argument[i] = va_arg(list, long);
  va_end(list);
  long result =
      syscall(number, argument[0], argument[1], argument[2], argument[3], argument[4], argument[5]);
  return number == SYS_perf_event_open ? sct_move_descriptor_up((int)result) : result;
}

/* The loader looks no further for a hidden symbol with an absolute address. */
static void redirect_syscall(char *file) {
  const ElfW(Ehdr) *header = (void *)file;
  const ElfW(Shdr) *sections = (void *)(file + header->e_shoff);
  for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_DYNSYM) continue;
    const char *names = file + sections[table->sh_link].sh_offset;
    ElfW(Sym) *symbols = (void *)(file + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
      if (strcmp(names + symbols[i].st_name, "syscall") != 0) continue;
      symbols[i].st_other = STV_HIDDEN;
      symbols[i].st_shndx = SHN_ABS;
      symbols[i].st_value = (ElfW(Addr))papis_syscall;
    }
  }
}

/* The descriptor is closed next, but the loader goes on knowing the copy by that path, so each gets
 * one more slash. Debuggers are sent to the original, under a name by which the program will not
 * ask for it. */
static void *load_from(int copy, const struct link_map *original) {
  char path[128];
  size_t start = sizeof path / 2;
  memset(path, '/', start);
  snprintf(path + start, start, "/proc/%d/fd/%d", (int)getpid(), copy);
  while (start && dlopen(path + start, RTLD_LAZY | RTLD_NOLOAD)) start--;
  void *library = dlopen(path + start, RTLD_NOW | RTLD_LOCAL);
  if (!library) return fail(dlerror());
  struct link_map *loaded;
  char *name;
  if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) != 0 ||
      asprintf(&name, "/.%s", original->l_name) < 0)
    return library;
  char *stale = loaded->l_name;
  loaded->l_name = name;
  free(stale);
  return library;
}

static void *load_copy(const struct link_map *original) {
  size_t size = 0;
  int copy = copy_to_memory(original->l_name, &size);
  if (copy < 0) return fail(strerror(errno));
  void *library = NULL, *file = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, copy, 0);
  if (file == MAP_FAILED) {
    fail(strerror(errno));
  } else {
    make_private(file, original);
    redirect_syscall(file);
    munmap(file, size);
    library = load_from(copy, original);
  }
  close(copy);
  return library;
}

/* The file that gives `library` a function; NULL if none does. */
static const struct link_map *home_of(void *library, const char *function) {
  void *address = dlsym(library, function), *map;
  Dl_info ignored;
  return address && dladdr1(address, &ignored, &map, RTLD_DL_LINKMAP) ? map : NULL;
}

/* The original is open meanwhile, so that the loader finds the files and their dependencies. */
static void *load_private_papi(void) {
  void *original = dlopen(SCT_PAPI_LIBRARY, RTLD_LAZY | RTLD_LOCAL), *copy = NULL;
  if (!original) return fail(dlerror());
  const struct link_map *papi = home_of(original, "PAPI_library_init");
  const struct link_map *pfm = home_of(original, "pfm_initialize");
  if (!papi)
    fail(SCT_PAPI_LIBRARY " has no PAPI_library_init");
  else if (!pfm || pfm == papi || load_copy(pfm))
    copy = load_copy(papi);
  dlclose(original);
  return copy;
}

const char *sct_papi_load(struct sct_papi_library *papi) {
  void *library = load_private_papi();
  if (!library) return failure;
#define LOOK_UP(name)                                                                              \
  if (!(papi->name = dlsym(library, "PAPI_" #name))) fail("it has no PAPI_" #name);
  SCT_PAPI_FUNCTIONS(LOOK_UP)
  return *failure ? failure : NULL;
}

/* sct run: sets up the environment and becomes the program, so that its output, its exit status
 * and its signals need no passing on. libsct-intercept does the rest. */
#include "base/diagnostics.h"
#include "base/memory.h"
#include "cli/command.h"
#include "hooks/annotations.h"
#include "hooks/cuda.h"
#include "hooks/run_protocol.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool can_run(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

/* The file that execvp() would run, or -1. */
static int open_command(const char *name) {
  if (strchr(name, '/')) return can_run(name) ? open(name, O_RDONLY) : -1;
  for (const char *list = getenv("PATH"); list;) {
    int length = (int)strcspn(list, ":");
    char *path = sct_format("%.*s/%s", length ? length : 1, length ? list : ".", name);
    bool found = can_run(path);
    int file = found ? open(path, O_RDONLY) : -1;
    free(path);
    if (found) return file;
    list = list[length] ? list + length + 1 : NULL;
  }
  return -1;
}

static bool read_header(int file, ElfW(Ehdr) * header) {
  return pread(file, header, sizeof *header, 0) == sizeof *header &&
         memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

static bool is_static(int file, const ElfW(Ehdr) * header) {
  for (size_t i = 0; i < header->e_phnum; i++) {
    ElfW(Phdr) segment;
    off_t offset = (off_t)(header->e_phoff + i * sizeof segment);
    if (pread(file, &segment, sizeof segment, offset) != sizeof segment) return false;
    if (segment.p_type == PT_INTERP) return false;
  }
  return header->e_phnum > 0;
}

static bool changes_identity(int file) {
  struct stat status;
  return fstat(file, &status) == 0 && ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
                                       (status.st_mode & S_ISGID && status.st_gid != getgid()));
}

static const char *obstacle_in(int file) {
  ElfW(Ehdr) header;
  if (!read_header(file, &header)) return NULL;
  if (header.e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
    return "was built for another word size than sct. Use an sct that was built like it";
  if (is_static(file, &header))
    return "is statically linked, so no library can be loaded into it. Link it dynamically "
           "(without -static), or link libsct into it and add timers";
  if (changes_identity(file))
    return "is set-user-ID or set-group-ID, so no library can be loaded into it. Run a plain copy";
  return NULL;
}

/* Why the loader would not preload a library into the command `name`, as the rest of a sentence
 * that starts with the name. NULL if it would, or if only trying can tell. */
static const char *preload_obstacle(const char *name) {
  /* The loader itself looks like a static program. */
  int file = fnmatch("ld[-.6]*so*", basename(name), 0) == 0 ? -1 : open_command(name);
  if (file < 0) return NULL;
  const char *obstacle = obstacle_in(file);
  close(file);
  return obstacle;
}

static const char usage[] =
    "Usage: [mpirun -n N] sct run [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
    "\n"
    "Measures a program as it is, with all its ranks and threads, and prints one summary on\n"
    "stderr.\n"
    "\n"
    "  -e, --events LIST    count these PAPI events (default: instructions, cycles and\n"
    "                       floating-point operations, where they can be counted)\n"
    "      --all            show every row and table of the summary\n"
    "      --ideal          keep four times as much of the run for the replay\n"
    "      --snapshots DIR  keep snapshots there, for sct watch and in case the job dies\n"
    "  -o, --output FILE    also write the profile: JSON, unless the extension names another\n"
    "                       format; in a folder it is sct-timings.json\n";

static void set(const char *variable, const char *value) {
  if (setenv(variable, value, 1) != 0) sct_fail("cannot set %s: %s", variable, strerror(errno));
}

/* Sets `variable` to `value`, and frees that. */
static void set_made(const char *variable, char *value) {
  set(variable, value);
  free(value);
}

static void append(const char *variable, const char *separator, const char *value) {
  const char *before = getenv(variable);
  if (before && *before)
    set_made(variable, sct_format("%s%s%s", before, separator, value));
  else
    set(variable, value);
}

/* The program may change its directory before it writes. Free the result. */
static char *absolute(const char *path) {
  if (*path == '/') return sct_copy(path);
  char *here = getcwd(NULL, 0);
  if (!here) sct_fail("cannot find the current directory: %s", strerror(errno));
  char *whole = sct_format("%s/%s", here, path);
  free(here);
  return whole;
}

static const char *value_of(const char *option) {
  if (!*optarg || strcmp(optarg, "--") == 0)
    sct_fail("%s needs a value; see 'sct run --help'", option);
  return optarg;
}

static void choose_output(const char *file) {
  char *path = absolute(strcmp(file, "-") == 0 ? "/dev/stdout" : file);
  const char *in_folder = sct_file_in_folder(path);
  if (*in_folder) sct_append(&path, "%s.json", in_folder);
  /* Better now than after the run. */
  if (!sct_file_can_write(path)) sct_fail("cannot write %s: %s", path, strerror(errno));
  const char *earlier = getenv(SCT_RUN_OUTPUT);
  if (earlier && strcmp(earlier, path) != 0 && sct_is_first_rank())
    sct_say("only the last -o counts, so %s is not written; "
            "'sct report' makes other formats from a JSON profile",
            earlier);
  set_made(SCT_RUN_OUTPUT, path);
}

static void choose_events(const char *list, bool first) {
  if (first) unsetenv("SCT_EVENT_LIST");
  append("SCT_EVENT_LIST", ",", list);
  if (sct_setting_now("SCT_EVENTCOUNTERS") == 0) unsetenv("SCT_EVENTCOUNTERS");
}

static void read_options(int argc, char **argv) {
  static const struct option options[] = {
      {"events", required_argument, NULL, 'e'}, {"all", no_argument, NULL, 'A'},
      {"ideal", no_argument, NULL, 'i'},        {"snapshots", required_argument, NULL, 's'},
      {"output", required_argument, NULL, 'o'}, {0}};
  int lists = 0;
  unsetenv(SCT_RUN_OUTPUT);
  for (int option; (option = sct_next_option(argc, argv, "+e:o:", options, usage)) != -1;) {
    if (option == 'e') choose_events(value_of("-e"), lists++ == 0);
    if (option == 'A') set("SCT_SUMMARY_ALL", "1");
    if (option == 'i') set("SCT_IDEAL_NETWORK", "1");
    if (option == 's') set_made("SCT_SNAPSHOT_DIR", absolute(value_of("--snapshots")));
    if (option == 'o') choose_output(value_of("-o"));
  }
  const char *counting = getenv("SCT_EVENTCOUNTERS");
  if (!counting || !*counting) set("SCT_EVENTCOUNTERS", "1");
}

static void check_program(const char *program) {
  const char *name = basename(program);
  if (sct_is_launcher(name)) sct_fail(SCT_RUN_LAUNCHER_ADVICE, name, name);
  const char *obstacle = preload_obstacle(program);
  if (obstacle) sct_fail("%s %s", program, obstacle);
}

static void preload(const char *library) {
  char *path = sct_locate(SCT_LIBDIR, library);
  if (!path)
    sct_fail("sct run needs %s, which is not in %s. It is built unless configure is given "
             "--disable-shared or --disable-intercept",
             library, SCT_LIBDIR);
  if (strchr(path, ':')) sct_fail("cannot preload %s: move it to a path without a colon", path);
  if (strchr(path, ' ')) {
    /* LD_PRELOAD splits at blanks too, but LD_LIBRARY_PATH does not. */
    *strrchr(path, '/') = '\0';
    const char *others = getenv("LD_LIBRARY_PATH");
    bool any = others && *others;
    set_made("LD_LIBRARY_PATH", sct_format("%s%s%s", path, any ? ":" : "", any ? others : ""));
    append("LD_PRELOAD", ":", library);
  } else {
    append("LD_PRELOAD", ":", path);
  }
  free(path);
}

/* Kokkos and NVTX each load one tool, so the user's own prevails. An empty variable means none. */
static void offer_tool(const char *interface, const char *variable) {
  const char *before = getenv(variable);
  if (before && !sct_names_annotations(before)) {
    if (*before && sct_is_first_rank()) sct_say(SCT_OTHER_TOOL_NOTE, interface);
    return;
  }
  char *path = sct_locate(SCT_LIBDIR, SCT_ANNOTATIONS_LIBRARY);
  /* Kokkos would split the path there, and abort. */
  if (path && !strchr(path, ';')) set(variable, path);
  free(path);
}

/* The driver too loads one tool. If that is the user's own, the report says so. */
static void offer_gpu_backend(void) {
  if (getenv(SCT_CUDA_VARIABLE) || sct_setting_now("SCT_GPU") == 0) return;
  char *path = sct_locate(SCT_LIBDIR, SCT_CUDA_LIBRARY);
  if (path) set_made(SCT_CUDA_VARIABLE, path);
}

/* A shared AddressSanitizer refuses to start behind a preloaded library, for fear that it replaces
 * malloc. Ours do not. The user's own options come later, and so prevail. */
static void reassure_sanitizer(void) {
  const char *options = getenv("ASAN_OPTIONS");
  set_made("ASAN_OPTIONS", sct_format("verify_asan_link_order=0:%s", options ? options : ""));
}

static void name_this_process(void) {
  const char *temporary = getenv("TMPDIR");
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  if (!temporary || *temporary != '/' || access(temporary, W_OK) != 0) temporary = "/tmp";
  set_made(SCT_RUN_PID, sct_format("%ld", (long)getpid()));
  set_made(SCT_RUN_MARK, sct_format("%s/sct-run-%ld-%ld", temporary, (long)getpid(), now.tv_nsec));
}

int sct_command_run(int argc, char **argv) {
  read_options(argc, argv);
  char **command = argv + optind;
  if (!*command) sct_fail("name the program to run, as in 'sct run -- ./app'");
  check_program(*command);
  preload(SCT_RUN_WRAPPERS);
  preload(SCT_RUN_LIBRARY); /* in a moved installation the loader would not find it */
  offer_tool("Kokkos", SCT_KOKKOS_VARIABLE);
  offer_tool("NVTX", SCT_NVTX_VARIABLE);
  offer_gpu_backend();
  reassure_sanitizer();
  name_this_process();
  execvp(*command, command);
  int error = errno;
  bool is_here = error == ENOENT && !strchr(*command, '/') && access(*command, X_OK) == 0;
  sct_say("cannot run %s: %s%s", *command, strerror(error),
          is_here ? " (for the one in this directory, write ./ before it)" : "");
  return error == ENOENT ? 127 : 126; /* as a shell does */
}

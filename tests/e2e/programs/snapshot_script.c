/* Does what its arguments say, one word after another. "R:word" is for rank R alone. */
#define _GNU_SOURCE 1
#include <sct.h>

#include <dirent.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int rank;
static volatile sig_atomic_t handled;

static void handler(int signal) {
  handled = signal;
  if (write(STDOUT_FILENO, "handled\n", 8) < 0) _exit(9);
}

/* NOLINTNEXTLINE(bugprone-signal-handler, cert-sig30-c): programs do this, and it must work. */
static void exiting_handler(int signal) { exit(signal); }

/* Not through stdio: a handler that calls exit could make it print the line twice. */
static void say_ready(void) {
  char line[32];
  int length = snprintf(line, sizeof line, "ready %ld\n", (long)getpid());
  if (write(STDOUT_FILENO, line, (size_t)length) < 0) _exit(9);
}

static void call(const char *name, int times) {
  for (int timer = sct_timer(name); times--; sct_stop(timer)) sct_start(timer);
}

static int count_threads(void) {
  int threads = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *entry; (entry = readdir(tasks));) threads += *entry->d_name != '.';
  closedir(tasks);
  return threads;
}

static void describe_process(void) {
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status) && strncmp(line, "SigCgt:", 7) != 0) continue;
  fclose(status);
  int caught = (int)(strtoull(line + 7, NULL, 16) >> (SIGTERM - 1) & 1);
  printf("threads %d, handler %d\n", count_threads(), caught);
}

/* All that a program can learn of a signal's action. */
static void ask(int number) {
  struct sigaction action;
  stack_t stack;
  sigaction(number, NULL, &action);
  sigaltstack(NULL, &stack);
  sighandler_t old = signal(number, SIG_IGN);
  sigaction(number, &action, NULL);
  printf("default %d, own %d, flags %x, signal agrees %d, stack %d\n", action.sa_handler == SIG_DFL,
         action.sa_handler == handler, action.sa_flags, old == action.sa_handler, stack.ss_flags);
}

static void fault(void) {
  *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

static sigjmp_buf recovery;

static void recover(int signal) { siglongjmp(recovery, signal); }

/* As a garbage collector does. */
static void survive_faults(int times) {
  signal(SIGSEGV, recover);
  for (volatile int i = 0; i < times; i++)
    if (!sigsetjmp(recovery, 1)) fault();
  signal(SIGSEGV, SIG_DFL);
}

static int descend(const volatile char *above) {
  volatile char frame[512] = {*above};
  return *frame ? 0 : descend(frame) + *frame;
}

static void *overflow(void *timer) {
  sct_start(sct_timer(timer));
  exit(descend(""));
}

static void *held;

/* Like the Fortran runtime, it frees memory and has output to write when the program ends. */
static void clean_up(void) {
  free(held);
  if (write(STDOUT_FILENO, "cleaned up\n", 11) < 0) _exit(9);
}

/* stdio holds the lock of its list of streams while it flushes them, and malloc_stats holds that of
 * malloc while it prints. A stream of our own gets control in either place. */
static ssize_t raise_on_write(void *signal, const char *bytes, size_t size) {
  int number = *(int *)signal;
  *(int *)signal = 0;
  raise(number);
  return bytes ? (ssize_t)size : 0;
}

static void raise_under_lock(int number, int in_malloc) {
  static char buffer[64];
  FILE *stream = fopencookie(&number, "w", (cookie_io_functions_t){.write = raise_on_write});
  setvbuf(stream, buffer, in_malloc ? _IONBF : _IOFBF, sizeof buffer);
  if (in_malloc) stderr = stream;
  if (in_malloc) malloc_stats();
  fputc('x', stream);
  fflush(NULL);
}

static void *idle(void *unused) {
  for (;;) pause();
  return unused;
}

/* The child ends by `signal`, or by exit if that is 0. */
static void run_child(int signal) {
  int status;
  if (fork() == 0) {
    call("child", 1);
    raise(signal);
    exit(0);
  }
  wait(&status);
  printf("child %d\n", WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
}

static void *late_work(void *name) {
  usleep(100000);
  call(name, 3);
  return NULL;
}

/* Stays inside malloc, with its lock held, most of the time. */
static void churn(void) {
  for (;;) {
    void *volatile block = malloc(5000);
    free(block);
  }
}

#define IS(text) (strcmp(word, text) == 0)

static void obey_mpi(const char *word, const char *value) {
#if SCT_WITH_MPI
  MPI_Comm part = MPI_COMM_NULL;
  if (IS("mpi")) MPI_Init(NULL, NULL);
  if (IS("mpi")) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (IS("barrier")) MPI_Barrier(MPI_COMM_WORLD);
  if (IS("mpi-abort")) MPI_Abort(MPI_COMM_WORLD, atoi(value));
  if (IS("end-mpi")) MPI_Finalize();
  if (IS("context") || IS("init-apart")) MPI_Comm_split(MPI_COMM_WORLD, rank > 0, rank, &part);
  if (IS("context")) sct_context_start(sct_new_context(value, part));
  if (IS("init-apart")) sct_init(0, rank ? "ocean" : "air", part);
#endif
}

static void obey(const char *word, char *value) {
  int number = atoi(value);
  pthread_t thread;
  obey_mpi(word, value);
  if (IS("init")) sct_init(0, "model", SCT_COMM_WORLD);
  if (IS("finalize")) sct_finalize();
  if (IS("calls")) call("work", number);
  if (IS("grid")) sct_add_report_attribute("grid", value);
  if (IS("start")) sct_start(sct_timer(value));
  if (IS("handle")) signal(number, handler);
  if (IS("exit-on")) signal(number, exiting_handler);
  if (IS("ignore")) signal(number, SIG_IGN);
  if (IS("raise")) raise(number);
  if (IS("sleep")) usleep(1000 * (unsigned)number);
  if (IS("ready")) say_ready();
  if (IS("describe")) describe_process();
  if (IS("ask")) ask(number);
  if (IS("fault")) fault();
  if (IS("survive")) survive_faults(number);
  if (IS("abort")) abort();
  if (IS("overflow")) overflow(value);
  if (IS("thread-overflow")) pthread_create(&thread, NULL, overflow, value);
  if (IS("idle-thread")) pthread_create(&thread, NULL, idle, NULL);
  if (IS("clean-up") && (held = malloc(5000))) atexit(clean_up);
  if (IS("raise-in-malloc") || IS("raise-in-stdio"))
    raise_under_lock(number, IS("raise-in-malloc"));
  if (IS("fork")) run_child(number);
  if (IS("chdir") && chdir(value) != 0) exit(9);
  if (IS("limit")) setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)number, RLIM_INFINITY});
  if (IS("unlimit")) setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
  if (IS("input") && getchar() == EOF) exit(9);
  if (IS("churn")) churn();
  if (IS("thread")) pthread_create(&thread, NULL, late_work, strdup(value));
  if (IS("pthread-exit")) pthread_exit(NULL);
  if (IS("quick_exit")) quick_exit(number);
  if (IS("_exit")) _exit(number);
  while (IS("await-threads") && count_threads() != number) usleep(1000);
  while (IS("hang") && !handled) usleep(10000);
  for (int i = 0; IS("timers") && i < number; i++) {
    char name[32];
    snprintf(name, sizeof name, "timer %d", i);
    call(name, 1);
  }
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(SIGINT, SIG_DFL); /* a shell ignores it for what runs in the background */
  for (int i = 1; i < argc; i++) {
    char *word = strdupa(argv[i]), *value = strchrnul(word, '=');
    if (*value) *value++ = '\0';
    if (word[1] != ':' || *word - '0' == rank) obey(word[1] == ':' ? word + 2 : word, value);
  }
}

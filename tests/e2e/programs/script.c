/* Does what its arguments say, on a clock that only "work" advances. Run it with
 * SCT_CLOCK=monotonic. Timers go by name, and a block such as "team{ 4" runs to its "}". */
#include <sct.h>

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static _Thread_local long long scripted_ns = 1000000000;
static _Thread_local volatile int in_script;
static int rank;
static sct_comm_type comm;

int clock_gettime(clockid_t clock, struct timespec *time) { /* NOLINT: the parameters' names */
  if (!in_script || clock != CLOCK_MONOTONIC) return (int)syscall(SYS_clock_gettime, clock, time);
  *time = (struct timespec){scripted_ns / 1000000000, scripted_ns % 1000000000};
  return 0;
}

static int number(const char *text) { return (int)strtol(text, NULL, 10); }

/* "A,B,C" is A + B * rank + C * thread seconds. */
static void work(char *text) {
  const int factors[] = {1, rank, omp_get_thread_num()};
  for (int i = 0; i < 3 && *text; i++, text += *text == ',')
    scripted_ns += 1000000000LL * factors[i] * strtol(text, &text, 10);
}

static char **run(char **words);

static void *run_thread(void *words) { return run(words); }

static char **after_block(char **words) {
  for (int depth = 1; depth; words++) depth += (strchr(*words, '{') != NULL) - !strcmp(*words, "}");
  return words;
}

static void run_block(const char *kind, int count, char **words) {
  if (!strcmp(kind, "team{")) {
#pragma omp parallel num_threads(count)
    run(words);
  }
  if (!strcmp(kind, "rank{") && rank == count) run(words);
  if (!strcmp(kind, "thread{") && omp_get_thread_num() == count) run(words);
  for (int i = 0; i < count && !strcmp(kind, "pthreads{"); i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_thread, words) || pthread_join(thread, NULL)) exit(3);
  }
  if (!strcmp(kind, "fork{")) {
    fflush(stdout);
    if (fork() == 0) run(words), exit(0);
    int status;
    if (wait(&status) < 0 || status) exit(3);
  }
}

#ifdef HAVE_MPI
static void call_mpi(const char *word) {
  int provided;
  in_script = 0;
  if (!strcmp(word, "init")) MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
  if (!strcmp(word, "init")) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (!strcmp(word, "pairs")) MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &comm);
  if (!strcmp(word, "odd"))
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2 ? 0 : MPI_UNDEFINED, -rank, &comm);
  if (!strcmp(word, "free") && comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
  if (!strcmp(word, "finalize")) MPI_Finalize();
}
#else
static void call_mpi(const char *word) { exit(word ? 3 : 4); }
#endif

/* Every command has one argument. */
static void call(const char *command, char *argument) {
  in_script = 1;
  if (!strcmp(command, "init")) sct_init(4, argument, comm);
  if (!strcmp(command, "comm")) comm = number(argument) ? SCT_COMM_WORLD : 0;
  if (!strcmp(command, "new")) sct_new_timer(argument);
  if (!strcmp(command, "start")) sct_start(sct_timer(argument));
  if (!strcmp(command, "stop")) sct_stop(sct_timer(argument));
  if (!strcmp(command, "work")) work(argument);
  if (!strcmp(command, "count")) sct_count(sct_new_counter(argument), 100 * (rank + 1));
  if (!strcmp(command, "context")) sct_new_context(argument, comm);
  if (!strcmp(command, "enter")) sct_context_start(number(argument));
  if (!strcmp(command, "leave")) sct_context_stop(number(argument));
  if (!strcmp(command, "report"))
    sct_single_report(*argument ? sct_timer(argument) : SCT_SELECT_ALL, SCT_GETENV, SCT_GETENV,
                      SCT_GETENV);
  if (!strcmp(command, "putenv")) putenv(argument);
  if (!strcmp(command, "locale") && !setlocale(LC_ALL, argument)) exit(77);
  if (!strcmp(command, "print")) printf("%s %.1f\n", argument, 0.5), fflush(stdout);
  if (!strcmp(command, "mpi")) call_mpi(argument);
  in_script = 0;
}

static char **run(char **words) {
  while (*words && strcmp(*words, "}") != 0) {
    int opens = strchr(*words, '{') != NULL;
    if (opens)
      run_block(words[0], number(words[1]), words + 2);
    else
      call(words[0], words[1]);
    words = opens ? after_block(words + 2) : words + 2;
  }
  return words;
}

int main(int argc, char **argv) {
  comm = SCT_COMM_WORLD;
  return argc < 2 || *run(argv + 1);
}

/* File I/O of known size, in a timer per kind, beside traffic that must not count. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <sct.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static char bytes[4096];
static volatile size_t hundred = 100; /* unknown to the compiler, which then calls the _chk forms */
static int file;

static void put(int fd) { assert(write(fd, bytes, hundred) == 100); }
static void get(int fd) { assert(read(fd, bytes, hundred) == 100); }
static int create(void) { return open("data", O_RDWR | O_CREAT | O_TRUNC, 0600); }

static void posix(void) {
  SCT_SCOPE("posix");
  struct iovec parts[] = {{bytes, 10}, {bytes, 20}};
  int fd = create();
  put(fd);
  assert(writev(fd, parts, 2) == 30 && pwrite(fd, bytes, 7, 130) == 7 && fsync(fd) == 0);
  assert(pread(fd, bytes, hundred, 100) == 37 && preadv(fd, parts, 2, 0) == 30);
  assert(read(fd, bytes, hundred) == 7 && pwrite(fd, bytes, 1, -1) == -1 && close(fd) == 0);
}

static void streams(void) {
  SCT_SCOPE("stdio");
  FILE *stream = fopen("text", "w+");
  fprintf(stream, "%zu\n", hundred);
  fputs("a line\n", stream);
  fwrite(bytes, 8, 5, stream);
  fseek(stream, 0, SEEK_SET);
  char *line = NULL;
  size_t room;
  assert(fgets(bytes, (int)hundred, stream) && getline(&line, &room, stream) == 7);
  assert(fread(bytes, 4, hundred, stream) == 10 && fclose(stream) == 0);
  free(line);
}

/* Most of these calls only reach the buffer, and are not timed. */
static void numbers(void) {
  SCT_SCOPE("numbers");
  FILE *stream = fopen("numbers", "w+");
  for (int i = 0; i < 10000; i++) fwrite(&i, sizeof i, 1, stream);
  rewind(stream);
  for (int i = 0, found; i < 5000; i++)
    assert(fread(&found, sizeof found, 1, stream) && found == i);
  fclose(stream);
}

static void no_files(void) {
  SCT_SCOPE("no files");
  int ends[2], zero = open("/dev/zero", O_RDWR), status = open("/proc/self/status", O_RDONLY);
  put(zero), get(zero), get(status);
  assert(pipe(ends) == 0);
  put(ends[1]), get(ends[0]);
  FILE *memory = fmemopen(bytes, sizeof bytes, "w");
  fprintf(memory, "%zu", hundred);
  fclose(memory);
}

/* Four of the writes go to a file. */
static void reuse(void) {
  SCT_SCOPE("reuse");
  int ends[2], fd = create();
  put(fd);
  syscall(SYS_close, fd);
  assert(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && ends[0] == fd);
  put(fd);
  dup2(create(), fd);
  put(fd);
  assert(freopen("/dev/null", "w", fdopen(fd, "w")));
  put(fd);
  close(fd);
  assert(fcntl(create(), F_DUPFD, 0) > fd);
  put(fd);
  /* What the child makes of the number is not true of its parent. */
  if (vfork() == 0) {
    dup2(ends[1], fd);
    put(fd);
    _Exit(0);
  }
  wait(NULL);
  put(fd);
}

static volatile sig_atomic_t handled;
static void on_alarm(int signal) { handled += write(file, &signal, 1) == 1; }

static void handlers(void) {
  SCT_SCOPE("handlers");
  file = create();
  put(file);
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  while (handled < 1000) assert(write(file, bytes, 1) == 1);
  signal(SIGALRM, SIG_IGN);
  assert(rename("data", "handled") == 0);
}

int main(void) {
  posix(), streams(), numbers(), no_files(), reuse(), handlers();
  SCT_SCOPE("report");
  sct_stream_report(fopen("report.txt", "w"), sct_timer("posix"), SCT_GETENV, SCT_GETENV,
                    SCT_GETENV);
}

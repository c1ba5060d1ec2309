/* Runs a helper without the program's notice: the program gets no SIGCHLD, its wait() finds no
 * child of ours, its atfork handlers do not run, and its memory is not copied. */
#ifndef SCT_BASE_HIDDEN_CHILD_H
#define SCT_BASE_HIDDEN_CHILD_H

#include <sys/types.h>

struct sct_hidden_child {
  int socket; /* to the helper's stdin and stderr */
  /* The rest is private. */
  char *const *arguments, *const *environment;
  int helpers_socket, output, descriptor_limit;
  pid_t program, keeper;
  char *stacks;
};

/* Runs the file `arguments[0]` with `output` as its stdout, or for -1 the socket, and with no other
 * descriptor of the program's. Its signals are blocked, so it must end when the socket does.
 * Returns once it has written to the socket or has ended; if the file cannot be run, the socket
 * says so in words. The result is 0 or an errno value. `child` must stay where it is until it is
 * ended. */
int sct_hidden_child_start(struct sct_hidden_child *child, char *const *arguments,
                           char *const *environment, int output);

/* Hangs up, and waits for the helper to end. For the thread that started it. */
void sct_hidden_child_end(struct sct_hidden_child *child);

#endif

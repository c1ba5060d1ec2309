/* sct-names: reads symbols and debug information for libsct, which must not load elfutils or the
 * C++ runtime into a program. */
#include "base/helper.h"
#include "config.h"
#include "naming/objects.h"
#include "profile/details.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* It inherits blocked signals, and perhaps an ignored SIGALRM. A crash on a damaged object must
 * leave no core file among the program's results. */
static void limit_own_life(void) {
  sigset_t none;
  sigemptyset(&none);
  signal(SIGALRM, SIG_DFL);
  sigprocmask(SIG_SETMASK, &none, NULL);
  alarm(SCT_NAMING_SECONDS);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

/* Both lead to the socket, where a library's message would pass for an answer. */
static void silence_output(void) {
  int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere < 0) return;
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

int main(int count, char **arguments) {
  if (count != 2 || strcmp(arguments[1], PACKAGE_VERSION) != 0) {
    fputs("this helper is only for libsct " PACKAGE_VERSION " to run\n", stderr);
    return 2;
  }
  limit_own_life();
  silence_output();
  if (!sct_helper_send(STDIN_FILENO, "", 1)) return 1;
  for (struct sct_name_question question;
       sct_helper_receive(STDIN_FILENO, &question, sizeof question);) {
    static struct sct_name_answer answers[SCT_MOST_ANSWERS];
    *answers = (struct sct_name_answer){0};
    if (question.kind == SCT_KERNEL)
      sct_name_of_symbol(answers->name, sizeof answers->name, question.subject);
    else
      sct_look_up_code(&question, answers);
    if (!sct_helper_send(STDIN_FILENO, answers, (1 + (size_t)answers->following) * sizeof *answers))
      return 1;
  }
  return 0;
}

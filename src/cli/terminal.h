/* A terminal on stdout that is drawn again and again, as by top. The last picture stays. */
#ifndef SCT_CLI_TERMINAL_H
#define SCT_CLI_TERMINAL_H

#include <stdbool.h>

bool sct_terminal_can_redraw(void);

struct sct_terminal_size {
  int lines, columns;
};
struct sct_terminal_size sct_terminal_size(void);

void sct_terminal_open(void);
/* Shows as much of `text` as fits. */
void sct_terminal_draw(const char *text);
/* False if the user wants to leave. A key or a change of size ends the wait early. */
bool sct_terminal_wait(double seconds);

#endif

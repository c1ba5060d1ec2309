#include "formats/snapshot/status_line.h"

#include "base/text.h"

#include <unistd.h>

enum { WORTH_SHOWING = 100, LINE_WIDTH = 64 };

struct sct_status_line sct_status_line_begin(const char *what, size_t total) {
  return (struct sct_status_line){what, total, -1, total >= WORTH_SHOWING && isatty(STDERR_FILENO)};
}

void sct_status_line_show(struct sct_status_line *status, size_t done) {
  if (!status->visible) return;
  int percent = (int)(100 * done / status->total);
  if (percent == status->percent) return;
  status->percent = percent;
  fprintf(stderr, "\r%s: %s of %s (%d%%)", status->what, sct_grouped((double)done).text,
          sct_grouped((double)status->total).text, percent);
}

void sct_status_line_end(const struct sct_status_line *status) {
  if (status->visible) fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}

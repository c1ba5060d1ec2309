#include "formats/snapshot/progress.h"

#include "base/text.h"

#include <unistd.h>

enum { WORTH_SHOWING = 100, LINE_WIDTH = 64 };

struct sct_progress sct_progress_begin(const char *what, size_t total) {
  return (struct sct_progress){what, total, -1, total >= WORTH_SHOWING && isatty(STDERR_FILENO)};
}

void sct_progress_show(struct sct_progress *progress, size_t done) {
  if (!progress->visible) return;
  int percent = (int)(100 * done / progress->total);
  if (percent == progress->percent) return;
  progress->percent = percent;
  fprintf(stderr, "\r%s: %s of %s (%d%%)", progress->what, sct_grouped((double)done).text,
          sct_grouped((double)progress->total).text, percent);
}

void sct_progress_end(const struct sct_progress *progress) {
  if (progress->visible) fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}

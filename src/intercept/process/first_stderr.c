#include "intercept/process/first_stderr.h"

#include "base/harmless_writes.h"
#include "intercept/process/errno_kept.h"
#include "intercept/process/stderr_keeper.h"

#include <string.h>
#include <sys/stat.h>

static _Atomic pid_t owner;
static bool was_open;
static struct stat first;

static bool is_in_place(void) {
  struct stat now;
  return was_open && fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first.st_dev &&
         now.st_ino == first.st_ino;
}

static void write_bytes(const char *bytes, size_t size) {
  SCT_KEEP_ERRNO;
  SCT_HARMLESS_WRITES;
  if (!owner || is_in_place())
    sct_write_patiently(bytes, size);
  else if (owner == getpid())
    sct_keeper_write(bytes, size);
}

const struct sct_message_stream *sct_first_stderr_note(void) {
  static struct sct_message_stream stream = {.write = write_bytes, .thread = &sct_keepers_id};
  if (owner == getpid()) return &stream;
  SCT_KEEP_ERRNO;
  sct_keeper_forget();
  was_open = fstat(STDERR_FILENO, &first) == 0;
  stream.is_terminal = isatty(STDERR_FILENO);
  owner = getpid();
  return &stream;
}

void sct_first_stderr_print(const char *text) { write_bytes(text, strlen(text)); }

/* Children leave it to their parent, or a daemon would keep the reader of the job's output waiting.
 */
void sct_first_stderr_save(void) {
  SCT_KEEP_ERRNO;
  if (sct_core && owner == getpid() && is_in_place())
    sct_keeper_start(S_ISFIFO(first.st_mode) || S_ISSOCK(first.st_mode));
}

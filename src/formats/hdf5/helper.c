/* sct-hdf5: writes an HDF5 file for the shared libsct, which must not load HDF5 into a program. */
#include "config.h"
#include "formats/hdf5/protocol.h"
#include "formats/table.h"
#include "profile/merge.h"
#include "profile/pack.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct sct_profile profile;
static sct_bytes frame;

/* Also ends this process when libsct has hung up, as it does if the program dies. */
static void require(bool good, const char *otherwise) {
  if (good) return;
  fprintf(stderr, "%s\n", otherwise);
  _exit(1);
}

static void ask(enum sct_h5_request_kind kind, int error) {
  char bytes[1 + sizeof(struct sct_h5_request)] = {0};
  memcpy(bytes + 1, &(struct sct_h5_request){(int)kind, error}, sizeof bytes - 1);
  require(write(STDIN_FILENO, bytes, sizeof bytes) == sizeof bytes, "libsct has hung up");
}

/* False at the end of an answer. */
static bool next_frame(void) {
  size_t size;
  require(fread(&size, sizeof size, 1, stdin) == 1, "libsct has hung up");
  frame.count = 0;
  require(fread(SCT_EXTEND(frame, size), 1, size, stdin) == size, "libsct has hung up");
  return size > 0;
}

static bool each_rank(const struct sct_view *view, int context, sct_visitor *visit, void *data) {
  (void)view;
  for (ask(SCT_H5_SEND_RANKS, 0); next_frame();) {
    struct sct_profile names = sct_profile_empty();
    struct sct_process sent = {0}, process;
    require(sct_unpack(frame.at, frame.count, &names, &sent), "a rank cannot be read");
    sct_process_copy(&profile, &process, &names, &sent, (struct sct_copy){context, false});
    if (context == SCT_ALL_CONTEXTS || process.memberships.count) visit(&process, data);
    sct_process_free(&process);
    sct_process_free(&sent);
    sct_profile_free(&names);
  }
  return true;
}

/* libsct writes the JSON, as that needs more than a packed profile holds, such as the baseline. */
static bool copy_json(const struct sct_view *view, FILE *out) {
  for (ask(view->each_process ? SCT_H5_SEND_JSON : SCT_H5_SEND_SHORT_JSON, 0); next_frame();)
    fwrite(frame.at, 1, frame.count, out);
  return !ferror(out);
}

int main(int argc, char **argv) {
  require(argc > 1 && strcmp(argv[1], PACKAGE_VERSION) == 0,
          "this program is only for libsct " PACKAGE_VERSION " to run");
  profile = sct_profile_empty();
  for (ask(SCT_H5_SEND_PROFILE, 0); next_frame();)
    require(sct_unpack(frame.at, frame.count, &profile, NULL), "the profile cannot be read");
  struct sct_view view = {.profile = &profile, .each_process = each_rank, .file = argv[2]};
  bool written = sct_write_hdf5_with(copy_json, &view, stdout) && fflush(stdout) == 0;
  ask(SCT_H5_FINISHED, written ? 0 : errno);
  return !written;
}

#include "cli/runs.h"

#include "base/text.h"
#include "cli/command.h"
#include "formats/load.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

static void add_run(sct_runs *runs, const char *file) {
  struct sct_stored stored;
  char *error = sct_load(&stored, file, NULL, stderr);
  if (error) sct_fail("%s", error);
  struct sct_profile *profile = sct_alloc(1, sizeof *profile);
  *profile = stored.profile;
  stored.profile = sct_profile_empty();
  sct_stored_free(&stored);
  /* A file's name may be in any encoding, but JSON and the pages must be UTF-8. */
  char *repaired = sct_text_repair(file);
  *SCT_PUSH(*runs) = (struct sct_named_run){repaired ? repaired : sct_copy(file), profile};
}

void sct_runs_add(sct_runs *runs, const char *word) {
  if (access(word, F_OK) == 0 || !word[strspn(word, ",")]) {
    add_run(runs, word);
    return;
  }
  char *list = sct_copy(word), *rest = NULL;
  for (char *pattern = strtok_r(list, ",", &rest); pattern; pattern = strtok_r(NULL, ",", &rest)) {
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) != 0) add_run(runs, pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) add_run(runs, found.gl_pathv[i]);
    globfree(&found);
  }
  free(list);
}

void sct_runs_free(sct_runs *runs) {
  SCT_EACH (run, *runs) {
    sct_profile_free((struct sct_profile *)run->profile);
    free((void *)run->profile);
    free((void *)run->file);
  }
  free(runs->at);
}

int sct_format_of_file(const char *path, const char *const *formats) {
  const char *dot = path ? strrchr(path, '.') : NULL;
  for (int i = 0; dot && formats[i]; i++)
    if (strcasecmp(dot + 1, formats[i]) == 0) return i;
  return 0;
}

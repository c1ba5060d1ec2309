/* A flat folder for one test. */
#ifndef SCT_TESTS_SCRATCH_FOLDER_H
#define SCT_TESTS_SCRATCH_FOLDER_H

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[32];

static inline void make_folder(void) {
  snprintf(folder, sizeof folder, "scratch-XXXXXX");
  if (mkdtemp(folder)) return;
  perror(folder);
  exit(EXIT_FAILURE);
}

static inline void remove_folder(void) {
  DIR *listing = opendir(folder);
  if (!listing) return;
  for (const struct dirent *entry; (entry = readdir(listing));)
    unlinkat(dirfd(listing), entry->d_name, 0);
  closedir(listing);
  rmdir(folder);
}

#endif

/* Snapshots with numbers of the test's choosing. */
#ifndef SCT_TESTS_MADE_UP_SNAPSHOTS_H
#define SCT_TESTS_MADE_UP_SNAPSHOTS_H

#include "formats/snapshot/file.h"

#include <stdio.h>

/* A rank without timers, 1,000 s into a job that began at 1e9. */
static inline struct sct_snapshot made_up_snapshot(int rank, int size) {
  struct sct_snapshot snapshot = {.began = 1e9, .taken = 1e9 + 1000, .interval = 60, .window = 60};
  struct sct_profile *profile = &snapshot.profile;
  char host[32];
  snprintf(host, sizeof host, "node%d", rank / 128);
  *profile = sct_profile_empty();
  profile->run = (struct sct_run){.program = sct_intern(profile, "./model"),
                                  .started = 1e9,
                                  .elapsed = 1000,
                                  .ranks = size,
                                  .threads = 1,
                                  .mpi = true};
  int context = sct_profile_context(profile, "model", 0);
  profile->contexts.at[context].size = size;
  snapshot.process = (struct sct_process){
      .rank = rank, .threads = 1, .team = 1, .host = sct_intern(profile, host), .elapsed = 1000};
  *SCT_PUSH(snapshot.process.memberships) = (struct sct_membership){context, rank};
  return snapshot;
}

/* A serial row below the path `parent`, which is running unless `running_for` is 0. */
static inline struct sct_row *add_timer(struct sct_snapshot *snapshot, int parent, const char *name,
                                        int calls, double time, double running_for) {
  int path = sct_profile_path(&snapshot->profile, 0, parent, name);
  snapshot->profile.choices.nested |= parent >= 0;
  *SCT_PUSH(snapshot->process.timers) = snapshot->profile.paths.at[path].name;
  struct sct_row *row = SCT_PUSH(snapshot->process.rows);
  *row = (struct sct_row){.path = path,
                          .timer = (int)snapshot->process.timers.count - 1,
                          .thread = SCT_SERIAL_PHASE,
                          .running = running_for > 0,
                          .calls = (uint64_t)calls,
                          .time = time,
                          .min = time / calls,
                          .max = time / calls,
                          .running_for = running_for};
  return row;
}

static inline void write_bytes(const char *folder, const char *job, int rank, const void *bytes,
                               size_t size) {
  char *path = sct_format("%s/%s.%d" SCT_SNAPSHOT_SUFFIX, folder, job, rank);
  FILE *out = fopen(path, "w");
  if (!out || fwrite(bytes, 1, size, out) != size || fclose(out) != 0) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  free(path);
}

static inline void write_and_free(const char *folder, const char *job,
                                  struct sct_snapshot *snapshot) {
  sct_bytes bytes = {0};
  sct_snapshot_encode(&bytes, snapshot);
  write_bytes(folder, job, snapshot->process.rank, bytes.at, bytes.count);
  free(bytes.at);
  sct_snapshot_free(snapshot);
}

#endif

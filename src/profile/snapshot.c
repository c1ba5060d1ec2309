#include "profile/snapshot.h"

struct sct_snapshot sct_snapshot_empty(void) {
  return (struct sct_snapshot){.profile = sct_profile_empty()};
}

void sct_snapshot_free(struct sct_snapshot *snapshot) {
  free(snapshot->gains.at);
  sct_process_free(&snapshot->process);
  sct_profile_free(&snapshot->profile);
  *snapshot = sct_snapshot_empty();
}

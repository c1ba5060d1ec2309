#include "intercept/mpi/bytes.h"

uint64_t sct_bytes_received(const MPI_Status *status) {
  int bytes;
  if (!status || status->MPI_SOURCE == MPI_PROC_NULL) return 0;
  if (!PMPI_Get_count(status, MPI_BYTE, &bytes) && bytes >= 0) return (uint64_t)bytes;
  MPI_Count many;
  return !PMPI_Get_elements_x(status, MPI_BYTE, &many) && many > 0 ? (uint64_t)many : 0;
}

static MPI_Count count_at(struct sct_counts counts, int i) {
  return counts.width == sizeof(int) ? ((const int *)counts.at)[i]
                                     : ((const MPI_Count *)counts.at)[i];
}

static uint64_t mean(uint64_t bytes, int blocks) {
  return blocks > 0 ? (bytes + (uint64_t)blocks / 2) / (uint64_t)blocks : 0;
}

uint64_t sct_mean_block(int blocks, struct sct_counts counts, MPI_Datatype type) {
  if (!counts.at) return 0;
  MPI_Count elements = 0;
  for (int i = 0; i < blocks; i++) elements += count_at(counts, i);
  return mean(sct_bytes_of(elements, type), blocks);
}

uint64_t sct_mean_typed_block(int blocks, struct sct_counts counts, struct sct_types types) {
  if (!counts.at || !(types.c || types.fortran)) return 0;
  uint64_t bytes = 0;
  for (int i = 0; i < blocks; i++)
    bytes +=
        sct_bytes_of(count_at(counts, i), types.c ? types.c[i] : PMPI_Type_f2c(types.fortran[i]));
  return mean(bytes, blocks);
}

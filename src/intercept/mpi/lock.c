#include "intercept/mpi/lock.h"

bool sct_mpi_concurrent = true;
pthread_mutex_t sct_mpi_mutex = PTHREAD_MUTEX_INITIALIZER;

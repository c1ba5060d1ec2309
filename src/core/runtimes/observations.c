#include "core/runtimes/observations.h"

struct sct_observations sct_observations;

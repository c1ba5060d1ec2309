/* A library for sampled.c to load. */
#include "../../machine/work.h"

void plugin_work(double seconds) { compute(seconds); }

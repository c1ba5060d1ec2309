/* A library for sampled.c to load. */
#include "../../machine/work.h"

int plugin_number = NUMBER;

void plugin_work(double seconds) { compute(seconds); }

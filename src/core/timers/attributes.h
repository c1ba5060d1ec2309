/* The facts that the program states about its run. */
#ifndef SCT_CORE_TIMERS_ATTRIBUTES_H
#define SCT_CORE_TIMERS_ATTRIBUTES_H

#include "profile/profile.h"

/* Copies the strings, and replaces an attribute of the same key. */
void sct_set_attribute(struct sct_attribute attribute);

#endif

/* Looks code up in executables and libraries. */
#ifndef SCT_NAMING_OBJECTS_H
#define SCT_NAMING_OBJECTS_H

#include "naming/protocol.h"

#include <stddef.h>

/* `answer` has room for those that follow it, and the first is all zeros. The object stays open
 * until a question is about another. */
void sct_look_up_code(const struct sct_name_question *question, struct sct_name_answer *answer);

/* "PairLJCut::compute" for _ZN9PairLJCut7computeEii.cold, and "ocean::step" for __ocean_MOD_step.
 * What is not understood stays as it is. This loads the C++ runtime, so it is not for libsct. */
void sct_name_of_symbol(char *name, size_t size, const char *symbol);

#endif

/* From a linker's symbol to the name that the programmer wrote. */
#ifndef SCT_NAMING_SYMBOL_NAMES_H
#define SCT_NAMING_SYMBOL_NAMES_H

#include <stddef.h>

/* "PairLJCut::compute" for _ZN9PairLJCut7computeEii.cold, and "ocean::step" for __ocean_MOD_step.
 * What is not understood stays as it is. This loads the C++ runtime, so it is not for libsct. */
void sct_name_of_symbol(char *name, size_t size, const char *symbol);

#endif

/* Tells which function a call names. A stack does not: the function may have jumped on to another,
 * or be one of several that the loader chooses from. */
#ifndef SCT_NAMING_CALL_TARGETS_H
#define SCT_NAMING_CALL_TARGETS_H

#include <gelf.h>

/* At most one of the two is set. */
struct sct_call_target {
  GElf_Addr address;  /* in the same object */
  const char *import; /* a symbol that the loader looks up; it lives as long as `elf` */
};

/* Of the call that returns to `address`, if there is one. */
struct sct_call_target sct_call_target_before(Elf *elf, GElf_Addr address);

#endif

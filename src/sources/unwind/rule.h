/* Reads an object's unwind tables, .eh_frame_hdr and .eh_frame, as the Linux Standard Base and
 * DWARF define them. They may hold anything, or be unmapped at any moment: every byte comes through
 * base/uncertain_memory.h. A signal handler may call all of this. */
#ifndef SCT_SOURCES_UNWIND_RULE_H
#define SCT_SOURCES_UNWIND_RULE_H

#include "sources/unwind/registers.h"

/* What a location may be based on, beside a register. */
enum {
  SCT_FRAME_ADDRESS = SCT_REGISTERS, /* DWARF's CFA: the caller's stack pointer */
  SCT_NO_BASE,                       /* the offset is the value */
  SCT_UNDEFINED,                     /* of the return address: this is the outermost frame */
  SCT_NOT_UNDERSTOOD,
};

/* The value is base + offset, or `in_memory` the word at that address plus `added`. */
struct sct_location {
  int32_t offset;
  int16_t added;
  uint8_t base;
  bool in_memory;
};

enum { SCT_SAVED_RETURN, SCT_SAVED_FRAME_POINTER, SCT_SAVED_THIRD, SCT_SAVED_REGISTERS };

/* How to find the caller of any code from `low` up to `high`. */
struct sct_rule {
  uintptr_t low, high;
  uintptr_t function; /* where that starts; 0 for code that the tables do not cover */
  struct sct_location frame_address, saved[SCT_SAVED_REGISTERS];
  bool is_signal_frame;
};

/* An executable or a library. `table` is its .eh_frame_hdr, or 0. */
struct sct_code_range {
  uintptr_t start, end, table;
};

/* The object that holds `address`, or else its page, without a table. It takes no lock. */
struct sct_code_range sct_code_range_at(uintptr_t address);
/* Call it once before that, outside any handler. */
void sct_code_ranges_prepare(void);

/* The result covers `address`, even where it cannot tell the caller. */
struct sct_rule sct_rule_at(struct sct_code_range object, uintptr_t address);

#endif

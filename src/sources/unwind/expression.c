/* Expressions describe realigned stacks, the PLT, signal frames and frames with SVE registers. All
 * of those come down to one location. */
#include "sources/unwind/cursor.h"

#include <sys/prctl.h>

enum operation {
  DEREF = 0x06,
  CONST1U = 0x08, /* then signed, and so on for 2, 4 and 8 bytes */
  CONSTU = 0x10,
  CONSTS = 0x11,
  AND = 0x1a,
  MINUS = 0x1c,
  MUL = 0x1e,
  PLUS = 0x22,
  PLUS_UCONST = 0x23,
  SHL = 0x24,
  GE = 0x2a,
  LIT0 = 0x30,
  BREG0 = 0x70,
  BREGX = 0x92,
  IN_OPCODE = 32 /* so many literals and registers have an operation of their own */
};

enum { MOST_VALUES = 8 };

static const struct sct_location unknown = {.base = SCT_NOT_UNDERSTOOD};

/* A register plus a constant. An address of code needs more bits than a location has. */
struct value {
  uint64_t constant;
  uint8_t base;
  bool in_memory;
  int32_t offset; /* of the word in memory, to which `constant` is then added */
};

static struct value number(uint64_t constant) {
  return (struct value){constant, .base = SCT_NO_BASE};
}

static struct value of_register(uint64_t which, uint64_t offset, uintptr_t address,
                                bool *only_here) {
#if defined __aarch64__ && defined PR_SVE_GET_VL
  enum { VECTOR_GRANULES = 46 };
  if (which == VECTOR_GRANULES)
    return number((uint64_t)(prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) / 8 + offset);
#endif
  if (which != SCT_RETURN_COLUMN || which == SCT_THIRD_REGISTER)
    return (struct value){offset, .base = sct_register_base(which)};
  *only_here = true;
  return number(address + offset);
}

static struct value combine(enum operation operation, struct value left, struct value right) {
  if (operation == PLUS && left.base == SCT_NO_BASE && right.base != SCT_NO_BASE)
    return right.constant += left.constant, right;
  uint64_t a = left.constant, b = right.constant;
  if (right.base == SCT_NO_BASE && (operation == PLUS || operation == MINUS))
    return left.constant = operation == PLUS ? a + b : a - b, left;
  if (left.base == SCT_NO_BASE && right.base == SCT_NO_BASE) {
    if (operation == AND) return number(a & b);
    if (operation == MUL) return number(a * b);
    if (operation == GE) return number((int64_t)a >= (int64_t)b);
    if (operation == SHL && b < 64) return number(a << b);
  }
  return (struct value){.base = SCT_NOT_UNDERSTOOD};
}

static struct value word_at(struct value address) {
  struct sct_location place = sct_location_at(address.base, address.constant, true);
  bool is_plain = address.base < SCT_REGISTERS && !address.in_memory;
  return (struct value){0, is_plain ? place.base : SCT_NOT_UNDERSTOOD, true, place.offset};
}

/* False for an operation that pushes no value. */
static bool take_value(struct sct_cursor *code, unsigned operation, struct value *value,
                       uintptr_t address, bool *only_here) {
  if (operation - LIT0 < IN_OPCODE) {
    *value = number(operation - LIT0);
  } else if (operation - BREG0 < IN_OPCODE || operation == BREGX) {
    uint64_t which = operation == BREGX ? sct_take_leb128(code, false) : operation - BREG0;
    *value = of_register(which, sct_take_leb128(code, true), address, only_here);
  } else if (operation >= CONST1U && operation < CONSTU) {
    size_t size = (size_t)1 << (operation - CONST1U) / 2;
    *value = number(operation % 2 ? sct_take_signed(code, size) : sct_take_unsigned(code, size));
  } else if (operation == CONSTU || operation == CONSTS) {
    *value = number(sct_take_leb128(code, operation == CONSTS));
  } else {
    return false;
  }
  return true;
}

static struct sct_location location_of(struct value value) {
  if (!value.in_memory) return sct_location_at(value.base, value.constant, false);
  if (value.constant != (uint64_t)(int16_t)value.constant) return unknown;
  return (struct sct_location){value.offset, (int16_t)value.constant, value.base, true};
}

struct sct_location sct_reduce_expression(struct sct_cursor expression, uintptr_t address,
                                          bool *only_here) {
  struct value stack[MOST_VALUES];
  int count = 0;
  while (sct_has_more(&expression) && count < MOST_VALUES) {
    unsigned operation = (unsigned)sct_take_unsigned(&expression, 1);
    if (take_value(&expression, operation, &stack[count], address, only_here)) {
      count++;
    } else if (count && operation == DEREF) {
      stack[count - 1] = word_at(stack[count - 1]);
    } else if (count && operation == PLUS_UCONST) {
      stack[count - 1].constant += sct_take_leb128(&expression, false);
    } else if (count > 1) {
      count--;
      stack[count - 1] = combine(operation, stack[count - 1], stack[count]);
    } else {
      return unknown;
    }
  }
  return count == 1 && !expression.failed ? location_of(stack[0]) : unknown;
}

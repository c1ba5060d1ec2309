/* What unwinding needs to know of each processor. Registers have their numbers from DWARF. */
#ifndef SCT_SOURCES_UNWIND_REGISTERS_H
#define SCT_SOURCES_UNWIND_REGISTERS_H

#include "base/position.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum { SCT_REGISTERS = 32 };

struct sct_registers {
  uintptr_t code;
  bool was_interrupted; /* so `code` is not the address after a call */
  uint32_t known;       /* a bit for each */
  uintptr_t at[SCT_REGISTERS];
};

/* Compilers describe a frame by the stack pointer, the frame pointer or one more register, so only
 * those are followed from frame to frame. On x86-64 the third is rbx, by which Intel's compilers
 * and the loader realign the stack. On AArch64 it is the link register. */
#if defined __x86_64__ && defined __LP64__

enum { SCT_STACK_POINTER = 7, SCT_FRAME_POINTER = 6, SCT_THIRD_REGISTER = 3 };
enum { SCT_RETURN_COLUMN = 16 };

static inline void sct_registers_of(struct sct_registers *registers, const ucontext_t *context) {
  static const unsigned char places[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                         REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                         REG_R12, REG_R13, REG_R14, REG_R15};
  for (unsigned i = 0; i < sizeof places; i++)
    registers->at[i] = (uintptr_t)context->uc_mcontext.gregs[places[i]];
  registers->code = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
  registers->known = (1U << sizeof places) - 1;
  registers->was_interrupted = true;
}

static inline uintptr_t sct_without_signature(uintptr_t address) { return address; }

#elif defined __aarch64__ && defined __LP64__

enum { SCT_STACK_POINTER = 31, SCT_FRAME_POINTER = 29, SCT_THIRD_REGISTER = 30 };
enum { SCT_RETURN_COLUMN = 30 };

static inline void sct_registers_of(struct sct_registers *registers, const ucontext_t *context) {
  for (int i = 0; i < SCT_STACK_POINTER; i++) registers->at[i] = context->uc_mcontext.regs[i];
  registers->at[SCT_STACK_POINTER] = context->uc_mcontext.sp;
  registers->code = context->uc_mcontext.pc;
  registers->known = UINT32_MAX;
  registers->was_interrupted = true;
}

/* The instruction xpaclri, which does nothing on a processor that signs no return addresses. */
static inline uintptr_t sct_without_signature(uintptr_t address) {
  register uintptr_t link __asm__("x30") = address;
  __asm__("hint #7" : "+r"(link));
  return link;
}

#else

/* Nothing is sampled here. */
enum { SCT_STACK_POINTER, SCT_FRAME_POINTER, SCT_THIRD_REGISTER, SCT_RETURN_COLUMN };
#define sct_registers_of(registers, context) ((void)(context), (registers)->known = 0)
#define sct_without_signature(address) (address)

#endif

static inline struct sct_registers sct_registers_at(const struct sct_position *position) {
  return (struct sct_registers){position->code,
                                true,
                                1U << SCT_STACK_POINTER | 1U << SCT_FRAME_POINTER |
                                    1U << SCT_THIRD_REGISTER,
                                {[SCT_STACK_POINTER] = position->stack_pointer,
                                 [SCT_FRAME_POINTER] = position->frame_pointer,
                                 [SCT_THIRD_REGISTER] = position->third}};
}

#endif

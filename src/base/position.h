/* Where a running function is: enough to walk the stack from there, for as long as it has not
 * returned. sources/unwind/registers.h tells what the third register is. */
#ifndef SCT_BASE_POSITION_H
#define SCT_BASE_POSITION_H

#include <stdint.h>

struct sct_position {
  uintptr_t code, stack_pointer, frame_pointer, third;
};

/* That of the function which this is inlined into. */
__attribute__((always_inline)) static inline void sct_note_position(struct sct_position *at) {
#if defined __x86_64__ && defined __LP64__
  __asm__ volatile("lea 0(%%rip), %%rax; mov %%rax, %0; mov %%rsp, %1; mov %%rbp, %2; mov %%rbx, %3"
                   : "=m"(at->code), "=m"(at->stack_pointer), "=m"(at->frame_pointer),
                     "=m"(at->third)
                   :
                   : "rax");
#elif defined __aarch64__ && defined __LP64__
  __asm__ volatile("adr x9, .; str x9, %0; mov x9, sp; str x9, %1; str x29, %2; str x30, %3"
                   : "=m"(at->code), "=m"(at->stack_pointer), "=m"(at->frame_pointer),
                     "=m"(at->third)
                   :
                   : "x9");
#else
  *at = (struct sct_position){0};
#endif
}

#endif

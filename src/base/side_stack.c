#include "base/side_stack.h"

#include "base/system_calls.h"

/* Not by makecontext, which needs a kilobyte or more of the caller's stack itself. */
void sct_switch_and_call(void *argument, void (*work)(void *), void *top)
    __attribute__((visibility("hidden")));
#define SWITCH(instructions)                                                                       \
  __asm__(".pushsection .text\n .balign 16\n"                                                      \
          ".globl sct_switch_and_call\n .hidden sct_switch_and_call\n"                             \
          "sct_switch_and_call: " instructions "\n .popsection")
#if defined __x86_64__
SWITCH("push %rbp\n mov %rsp, %rbp\n mov %rdx, %rsp\n call *%rsi\n leave\n ret");
#elif defined __aarch64__
SWITCH("stp x29, x30, [sp, -16]!\n mov x29, sp\n mov sp, x2\n blr x1\n"
       "mov sp, x29\n ldp x29, x30, [sp], 16\n ret");
#else
#define sct_switch_and_call(argument, work, top) ((void)(top), work(argument))
#endif

/* A sandbox may carry out system calls by SIGSYS, and that kills the process if it is blocked. */
void sct_call_on_side_stack(struct sct_side_stack *stack, void (*work)(void *), void *argument) {
  SCT_BLOCK_SIGNALS(~SCT_SIGNAL_BIT(SIGSYS));
  sct_switch_and_call(argument, work, stack + 1);
}

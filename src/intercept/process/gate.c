/* sct_gate_ask, which is in assembly as C cannot pass on arguments that it does not know. It saves
 * the registers that may hold some, calls the chooser, and jumps to the answer. */
#include "intercept/process/gate.h"

#if defined __x86_64__

/* The gate is in r11, and rax counts the vector arguments of a variadic call. */
#define WORDS(move)                                                                                \
  move(rdi, 0) move(rsi, 8) move(rdx, 16) move(rcx, 24) move(r8, 32) move(r9, 40) move(rax, 48)    \
      move(r10, 56)
#define VECTORS(move) move(0) move(1) move(2) move(3) move(4) move(5) move(6) move(7)
#define SAVE_WORD(name, at) "mov %" #name ", " #at "(%rsp)\n"
#define LOAD_WORD(name, at) "mov " #at "(%rsp), %" #name "\n"
#define SAVE_VECTOR(n) "movups %xmm" #n ", 64 + 16 * " #n "(%rsp)\n"
#define LOAD_VECTOR(n) "movups 64 + 16 * " #n "(%rsp), %xmm" #n "\n"

/* clang-format off */
__asm__(".hidden sct_gate_ask\n" SCT_GATE_FUNCTION("sct_gate_ask",
        "sub $200, %rsp\n"
        ".cfi_adjust_cfa_offset 200\n"
        WORDS(SAVE_WORD) VECTORS(SAVE_VECTOR)
        "mov %r11, %rdi\n"
        "mov 200(%rsp), %rsi\n"
        "mov %rsp, %rdx\n"
        "call *8(%r11)\n"
        "mov %rax, %r11\n"
        WORDS(LOAD_WORD) VECTORS(LOAD_VECTOR)
        "add $200, %rsp\n"
        ".cfi_adjust_cfa_offset -200\n"
        "jmp *%r11\n"));
/* clang-format on */

#elif defined __aarch64__

/* The gate is in x16, and x8 points to a result that is returned in memory. */
#define REGISTERS(move)                                                                            \
  move " x0, x1, [sp, 16]\n" move " x2, x3, [sp, 32]\n" move " x4, x5, [sp, 48]\n" move            \
       " x6, x7, [sp, 64]\n" move " x8, x9, [sp, 80]\n" move " q0, q1, [sp, 96]\n" move            \
       " q2, q3, [sp, 128]\n" move " q4, q5, [sp, 160]\n" move " q6, q7, [sp, 192]\n"

/* clang-format off */
__asm__(".hidden sct_gate_ask\n" SCT_GATE_FUNCTION("sct_gate_ask",
        "stp x29, x30, [sp, -224]!\n"
        ".cfi_def_cfa_offset 224\n .cfi_offset x29, -224\n .cfi_offset x30, -216\n"
        "mov x29, sp\n"
        REGISTERS("stp")
        "mov x0, x16\n"
        "mov x1, x30\n"
        "add x2, sp, 16\n"
        "ldr x17, [x16, 8]\n"
        "blr x17\n"
        "mov x17, x0\n"
        REGISTERS("ldp")
        "ldp x29, x30, [sp], 224\n"
        ".cfi_def_cfa_offset 0\n .cfi_restore x29\n .cfi_restore x30\n"
        "br x17\n"));
/* clang-format on */

#endif

/* Stays in code that has no unwind tables, or with an argument in the kernel's library. */
#include <time.h>

void bare_kernel(void);
#ifdef __x86_64__
#define LOOP "push %rax\n 1: jmp 1b"
#else
#define LOOP "1: b 1b"
#endif
__asm__(".text\n"
        ".type never_called, %function\n"
        "never_called: .cfi_startproc\n ret\n .cfi_endproc\n .size never_called, .-never_called\n"
        ".type bare_kernel, %function\n"
        "bare_kernel: " LOOP "\n .size bare_kernel, .-bare_kernel\n");

int main(int count, char **arguments) {
  (void)arguments;
  if (count < 2) bare_kernel();
  for (struct timespec now;;) clock_gettime(CLOCK_MONOTONIC, &now);
}

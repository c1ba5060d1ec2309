/* Prints the offset inside each marked call, with the line that makes it. */
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>

static int read_bias(struct dl_phdr_info *program, size_t size, void *bias) {
  (void)size;
  *(size_t *)bias = program->dlpi_addr;
  return 1;
}

__attribute__((noinline)) static void mark(const char *name, int line) {
  size_t bias = 0;
  dl_iterate_phdr(read_bias, &bias);
  printf("%s %d %zu\n", name, line, (size_t)__builtin_return_address(0) - 1 - bias);
}

__attribute__((always_inline)) static inline void inlined(void) { mark("inlined", __LINE__); }

__attribute__((noinline)) void exported(void) {
  mark("exported", __LINE__);
  inlined();
  fflush(stdout);
}

__attribute__((noinline)) static void hidden(void) {
  mark("hidden", __LINE__);
  fflush(stdout);
}

int main(void) {
  exported();
  hidden();
}

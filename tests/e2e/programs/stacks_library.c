/* Each entry only jumps on, so that no stack has it. */
#include "../../machine/work.h"

__attribute__((noinline)) static void inner_kernel(double seconds) { compute(seconds); }

void dgemm_(double seconds) { inner_kernel(seconds); }
void H5Dwrite(double seconds) { inner_kernel(2 * (seconds / 2) + 1e-12); }

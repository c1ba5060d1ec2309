/* Flushes gfortran's standard output. A flush statement would make every program load the Fortran
 * runtime; this reference is weak, so it finds the runtime only in a program that has it. */
#include <stdint.h>

/* It ignores a unit that the program has closed. */
void gfortran_flush(const int32_t *unit) __asm__("_gfortran_flush_i4") __attribute__((weak));

void sct_flush_fortran_output(void);

void sct_flush_fortran_output(void) {
  static const int32_t output_unit = 6;
  if (gfortran_flush) gfortran_flush(&output_unit);
}

/* With -DLIBRARY, a fiat whose way in from C does not pass its Fortran hooks, as when a compiler
 * inlines them. With -DSTUB too, a library that only borrows the names. Else a program for both. */
#include <dlfcn.h>
#include <stdio.h>

void Dr_Hook(const char *name, int leaves, double *handle, const char *file, int size,
             int name_length, int file_length);

#ifdef LIBRARY

#ifndef STUB
int drhook_lhook = 1;
void c_drhook_init_(void);
void c_drhook_init_(void) {}
#endif

void Dr_Hook(const char *name, int leaves, double *handle, const char *file, int size,
             int name_length, int file_length) {
  printf("%s %d %g %s %d %d %d\n", name, leaves, ++*handle, file, size, name_length, file_length);
}

#else

extern int ESMC_TraceRegionEnter(const char *name) __attribute__((weak));

int main(void) {
  double handle = 0;
  Dr_Hook("solver", 0, &handle, "file", 7, 5, 4);
  Dr_Hook("solve", 1, &handle, "file", 8, 0, -1);
  printf("ESMF: %d %d\n", ESMC_TraceRegionEnter != NULL,
         dlsym(RTLD_DEFAULT, "c_esmftrace_region_enter_") != NULL);
}

#endif

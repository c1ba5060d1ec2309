/* The user's own tool for Kokkos and NVTX. */
#include <stdio.h>

void kokkosp_push_profile_region(const char *name) { printf("tool saw %s\n", name); }

int InitializeInjectionNvtx2(void *tables) { return tables && puts("tool saw NVTX") >= 0; }

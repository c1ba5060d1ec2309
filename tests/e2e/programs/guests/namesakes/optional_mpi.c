/* A plugin that would use MPI if the program had it. */
int MPI_Init(int *argc, char ***argv) __attribute__((weak));

int solve(void) { return MPI_Init != 0; }

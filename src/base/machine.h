/* What the operating system says about this process and its machine. None of this takes a
 * descriptor from the program. Free each text that is returned. */
#ifndef SCT_BASE_MACHINE_H
#define SCT_BASE_MACHINE_H

#include <limits.h>
#include <stdint.h>

char *sct_host_name(void);
/* The processor's model name, or NULL if the system gives none. */
char *sct_processor_name(void);
/* The arguments of process `pid`, quoted as a shell would need them; NULL if unreadable. */
char *sct_command_line(long pid);

/* Fills `path` with that of the running program, and returns it, or NULL. */
char *sct_executable(char path[PATH_MAX]);
/* Likewise for the file that is mapped at `address`. */
char *sct_mapped_file(uintptr_t address, char path[PATH_MAX]);

#endif

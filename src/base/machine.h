/* What the operating system says about this process and its machine. Free each result. */
#ifndef SCT_BASE_MACHINE_H
#define SCT_BASE_MACHINE_H

char *sct_host_name(void);
/* The processor's model name, or NULL if the system gives none. */
char *sct_processor_name(void);
/* The arguments of process `pid`, quoted as a shell would need them; NULL if unreadable. */
char *sct_command_line(long pid);

#endif

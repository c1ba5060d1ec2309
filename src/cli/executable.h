/* Looks at a program's file before sct run starts it. */
#ifndef SCT_CLI_EXECUTABLE_H
#define SCT_CLI_EXECUTABLE_H

/* Why the loader would not preload a library into the command `name`, as the rest of a sentence
 * that starts with the name. NULL if it would, or if only trying can tell. */
const char *sct_preload_obstacle(const char *name);

#endif

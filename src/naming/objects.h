/* Looks code up in executables and libraries. */
#ifndef SCT_NAMING_OBJECTS_H
#define SCT_NAMING_OBJECTS_H

#include "naming/protocol.h"

/* `answer` starts as all zeros. The object stays open until a question is about another. */
void sct_look_up_code(const struct sct_name_question *question, struct sct_name_answer *answer);

#endif

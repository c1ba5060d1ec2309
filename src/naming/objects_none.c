#include "naming/objects.h"

void sct_look_up_code(const struct sct_name_question *question, struct sct_name_answer *answer) {
  (void)question;
  answer->outcome = SCT_NO_ELFUTILS;
}

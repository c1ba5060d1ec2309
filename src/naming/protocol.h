/* What libsct and its helper sct-names say to each other, over one socket. The helper begins with
 * a zero byte, before which the loader may have printed a complaint. Then it answers each question
 * before it reads the next. Its one argument is libsct's version, as both need these structs. */
#ifndef SCT_NAMING_PROTOCOL_H
#define SCT_NAMING_PROTOCOL_H

#include <stdint.h>

#define SCT_NAMES_HELPER "sct-names"

/* After this long the helper ends, and what it has answered is kept. */
enum { SCT_NAMING_SECONDS = 30 };

/* A kind of question, for an address in a call stack. Its answer is followed by one for each
 * function that is inlined there, from the outside in, and by one for the function called. */
enum { SCT_IN_CALL_STACK = -1, SCT_MOST_INLINED = 32, SCT_MOST_ANSWERS = SCT_MOST_INLINED + 2 };

struct sct_name_question {
  uint64_t offset, hot_offset;
  int kind;           /* enum sct_detail_kind, or the above */
  char build_id[132]; /* that the object must have, unless it is empty */
  char subject[4096]; /* the object's path, or a kernel's symbol */
};

enum sct_name_outcome { SCT_LOOKED_UP, SCT_OBJECT_GONE, SCT_OBJECT_CHANGED, SCT_NO_ELFUTILS };

struct sct_name_answer {
  int outcome;    /* enum sct_name_outcome */
  int line;       /* or 0 */
  uint64_t start; /* of the function that is called, if it is in the same object */
  int is_called;  /* and not inlined */
  int following;  /* answers */
  char name[512], file[1024], unit[256]; /* as in struct sct_code; empty if unknown */
};

#endif

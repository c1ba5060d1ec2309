/* Long names in a narrow column. */
#ifndef SCT_FORMATS_TEXT_LABELS_H
#define SCT_FORMATS_TEXT_LABELS_H

#include <stddef.h>

/* Replaces each of `texts` by a copy, to be freed, that sct_text_print() shows in `width` columns
 * unlike any other text. Where taking out the middle is enough, that is the text itself. */
void sct_tell_apart(char **texts, size_t count, int width);

#endif

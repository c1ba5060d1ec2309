#include "settings/spelling.h"

#include <string.h>

enum { LONGEST_WORD = 48 };

struct sct_substring sct_as_substring(const char *text) {
  return (struct sct_substring){text, strlen(text)};
}

struct sct_substring sct_unquoted(struct sct_substring text) {
  static const char wrapping[] = " \t\r\n\"'";
  while (text.length && strchr(wrapping, text.at[0])) {
    text.at++;
    text.length--;
  }
  while (text.length && strchr(wrapping, text.at[text.length - 1])) text.length--;
  return text;
}

static size_t normalise(struct sct_substring text, char word[LONGEST_WORD + 1]) {
  size_t length = text.length < LONGEST_WORD ? text.length : LONGEST_WORD, prefix = 0;
  /* Not toupper, which follows the program's locale. */
  for (size_t i = 0; i < length; i++) {
    char letter = text.at[i];
    word[i] = (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    if (letter == '-' && i > 0) word[i] = '_';
  }
  word[length] = '\0';
  if (strncmp(word, "SCT_", 4) == 0) prefix = 4;
  if (strncmp(word + prefix, "SP_", 3) == 0) prefix += 3;
  memmove(word, word + prefix, length - prefix + 1);
  return length - prefix;
}

static int least(int a, int b) { return a < b ? a : b; }

int sct_word_distance(struct sct_substring typed, const char *word) {
  char a[LONGEST_WORD + 1], b[LONGEST_WORD + 1];
  size_t a_length = normalise(typed, a), b_length = normalise(sct_as_substring(word), b);
  int row[LONGEST_WORD + 1];
  for (size_t j = 0; j <= b_length; j++) row[j] = (int)j;
  for (size_t i = 0; i < a_length; i++) {
    int diagonal = row[0]++;
    for (size_t j = 0; j < b_length; j++) {
      int edits = least(diagonal + (a[i] != b[j]), 1 + least(row[j], row[j + 1]));
      diagonal = row[j + 1];
      row[j + 1] = edits;
    }
  }
  return row[b_length];
}

#include "settings/spelling.h"

#include "base/memory.h"
#include "base/text.h"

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

enum { NOT_A_DURATION = -1 };

static const struct {
  double seconds;
  const char *names[6];
} units[] = {{0.001, {"ms", "msec", "msecs", "millisecond", "milliseconds"}},
             {1, {"s", "sec", "secs", "second", "seconds"}},
             {60, {"m", "min", "mins", "minute", "minutes"}},
             {3600, {"h", "hr", "hrs", "hour", "hours"}}};

static double seconds_in(struct sct_substring unit) {
  for (size_t i = 0; i < SCT_LENGTH(units); i++)
    for (const char *const *name = units[i].names; *name; name++)
      if (sct_word_distance(unit, *name) == 0) return units[i].seconds;
  return NOT_A_DURATION;
}

/* All three fields are needed, as batch systems disagree on what "1:30" means. */
static double parse_clock_time(const char *text) {
  double seconds = 0;
  for (int field = 0; field < 3; field++) {
    size_t digits = strspn(text, "0123456789");
    if (!digits || text[digits] != (field < 2 ? ':' : '\0')) return NOT_A_DURATION;
    seconds = 60 * seconds + strtod(text, NULL);
    text += digits + 1;
  }
  return seconds;
}

/* A number that stands alone is seconds. Otherwise each needs its unit. */
static double parse_sum(const char *text) {
  double seconds = 0;
  const char *at = text;
  do {
    char *end;
    double number = strtod(at, &end);
    if (end == at || !(number >= 0 && number < 1e15)) return NOT_A_DURATION;
    if (at == text && !*end) return number;
    at = end + strspn(end, " ");
    size_t length = strcspn(at, " .0123456789");
    double unit = seconds_in((struct sct_substring){at, length});
    if (unit < 0) return NOT_A_DURATION;
    seconds += number * unit;
    at += length;
  } while (*at);
  return seconds;
}

double sct_parse_duration(struct sct_substring typed) {
  char text[48];
  typed = sct_unquoted(typed);
  if (typed.length >= sizeof text) return NOT_A_DURATION;
  snprintf(text, sizeof text, "%.*s", (int)typed.length, typed.at);
  /* "0,5" is a decimal comma, but "1,000" could be either. */
  char *comma = strchr(text, ',');
  if (comma && (*text == '0' || strspn(comma + 1, "0123456789") != 3)) *comma = '.';
  locale_t before = sct_use_plain_locale();
  double seconds = strchr(text, ':') ? parse_clock_time(text) : parse_sum(text);
  uselocale(before);
  return seconds;
}

/* Text for people: users' names on a terminal, and numbers with units. */
#ifndef SCT_BASE_TEXT_H
#define SCT_BASE_TEXT_H

#include <locale.h>
#include <stdbool.h>
#include <stdio.h>

/* Gives the thread decimal points and UTF-8, whatever the program's locale. Pass the result to
 * uselocale() to go back. */
locale_t sct_use_plain_locale(void);

/* NULL if `text` is valid UTF-8; otherwise a copy to free, with each stray byte spelt \xNN. */
char *sct_text_repair(const char *text);

/* The bytes of the control character that `text` starts with, or 0. Beside those of ASCII there
 * are U+0080 to U+009F, which terminals obey too. The last byte is the character's number. */
int sct_control_bytes(const char *text);

/* Prints `text` with its control characters spelt as in C, and all else as it is. */
void sct_text_print_inert(FILE *out, const char *text);

/* The columns that sct_text_print() takes for the whole of `text`. */
int sct_text_width(const char *text);

/* Prints `text` in exactly `width` columns: padded, or with "..." in place of its middle. A width
 * of 0 takes what it needs. Control characters and '|' are spelt as in C (\n, \x7c), so that a
 * name stays in its row and its column. */
void sct_text_print(FILE *out, const char *text, int width);

/* Prints the words of `text` in lines of up to `width` columns, and leaves the last line open. */
void sct_text_wrap(FILE *out, const char *text, int width);

/* Returned by value, so that several can be arguments of one printf: sct_duration(t).text. */
struct sct_label {
  char text[40];
};

struct sct_label sct_duration(double seconds);                  /* "312 ns", "1.25 ms", "4210 s" */
struct sct_label sct_quantity(double amount, const char *unit); /* "21.3 G", "4.10 MB/s" */
struct sct_label sct_grouped(double count);                     /* "1,023" */
struct sct_label sct_calls_text(double calls);                  /* "2.5", "1,023", "44.0 M" */
struct sct_label sct_rate_text(double value);                   /* "0.0312", "1,250" */
struct sct_label sct_percent(double fraction);                  /* "62.5%" */
struct sct_label sct_local_time(double epoch_seconds);          /* "2026-01-05 11:00:00" */

/* As far as the environment tells, NO_COLOR included. */
bool sct_terminals_take_colour(void);
/* True if `out` is a terminal that does. */
bool sct_wants_colour(FILE *out);

#endif

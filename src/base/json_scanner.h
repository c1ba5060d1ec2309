/* Reads strict JSON from memory, a value at a time. libsct links no JSON library, and has only
 * baselines to read. The command cuts large profiles into pieces for Jansson with it.
 * After the first failure every call does nothing, so check once, at the end. */
#ifndef SCT_BASE_JSON_SCANNER_H
#define SCT_BASE_JSON_SCANNER_H

#include "base/memory.h"

enum { SCT_MAX_JSON_DEPTH = 32 };

/* Numbers are read in the thread's locale: see sct_use_plain_locale. */
struct sct_scanner {
  const char *start, *at, *end;
  bool opened;          /* just past a bracket, so no comma is due */
  SCT_ARRAY(char) text; /* the last string or key, with a NUL */
  char *error;          /* "line 3, column 7: ...", or NULL */
};

/* Passes over a byte order mark. */
struct sct_scanner sct_scanner_of(const char *text, size_t size);
/* Fails unless only blanks are left, and frees the scanner. Returns the error to free, or NULL. */
char *sct_scan_finish(struct sct_scanner *scanner);

/* Frees a scanner that has not reached the end. */
void sct_scan_abandon(struct sct_scanner *scanner);
/* Records a failure at the present place. */
void sct_scan_fail(struct sct_scanner *scanner, const char *format, ...) SCT_PRINTF(2, 3);

/* Open an object or an array with '{' or '['. Then, until sct_scan_member or sct_scan_element is
 * false, read one value after each call. */
void sct_scan_open(struct sct_scanner *scanner, char bracket);
bool sct_scan_member(struct sct_scanner *scanner);
bool sct_scan_element(struct sct_scanner *scanner);
/* Whether the member just begun is `key`. */
bool sct_scan_is(const struct sct_scanner *scanner, const char *key);

/* Valid until the next call; "" on failure. */
const char *sct_scan_string(struct sct_scanner *scanner);
double sct_scan_number(struct sct_scanner *scanner);
/* Takes "true", "false" or "null" if it comes next. */
bool sct_scan_word(struct sct_scanner *scanner, const char *word);
void sct_scan_skip(struct sct_scanner *scanner);
/* Where the next value starts. */
const char *sct_scan_next(struct sct_scanner *scanner);
/* The same, and moves past it quickly, checking no more than its brackets and quotes. */
const char *sct_scan_past(struct sct_scanner *scanner);

#endif

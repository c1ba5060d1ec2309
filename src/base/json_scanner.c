#include "base/json_scanner.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { END = -1 };

static int peek(const struct sct_scanner *scanner) {
  return !scanner->error && scanner->at < scanner->end ? (unsigned char)*scanner->at : END;
}

static bool take(struct sct_scanner *scanner, const char *literal) {
  size_t length = strlen(literal);
  if (scanner->error || (size_t)(scanner->end - scanner->at) < length) return false;
  if (memcmp(scanner->at, literal, length) != 0) return false;
  scanner->at += length;
  return true;
}

static bool take_one_of(struct sct_scanner *scanner, const char *set) {
  bool found = peek(scanner) > 0 && strchr(set, peek(scanner));
  scanner->at += found;
  return found;
}

static int peek_token(struct sct_scanner *scanner) {
  while (take_one_of(scanner, " \t\r\n")) continue;
  return peek(scanner);
}

void sct_scan_fail(struct sct_scanner *scanner, const char *format, ...) {
  if (scanner->error) return;
  char cause[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  size_t line = 1, column = 1;
  for (const char *at = scanner->start; at < scanner->at; at++) {
    line += *at == '\n';
    column = *at == '\n' ? 1 : column + 1;
  }
  scanner->error = sct_format("line %zu, column %zu: %s", line, column, cause);
}

static void expected(struct sct_scanner *scanner, const char *what) {
  sct_scan_fail(scanner, "expected %s%s", what, peek(scanner) == END ? ", but the file ends" : "");
}

struct sct_scanner sct_scanner_of(const char *text, size_t size) {
  struct sct_scanner scanner = {.start = text, .at = text, .end = text + size};
  SCT_PUSH(scanner.text);
  if (take(&scanner, "\xff\xfe") || take(&scanner, "\xfe\xff"))
    scanner.error = sct_copy("the text is UTF-16; save it as UTF-8");
  if (take(&scanner, "\xef\xbb\xbf")) scanner.start = scanner.at;
  return scanner;
}

char *sct_scan_finish(struct sct_scanner *scanner) {
  if (peek_token(scanner) != END) expected(scanner, "the end of the file");
  free(scanner->text.at);
  return scanner->error;
}

bool sct_scan_word(struct sct_scanner *scanner, const char *word) {
  peek_token(scanner);
  return take(scanner, word);
}

void sct_scan_open(struct sct_scanner *scanner, char bracket) {
  if (!sct_scan_word(scanner, bracket == '{' ? "{" : "["))
    expected(scanner, bracket == '{' ? "a JSON object" : "a list");
  scanner->opened = true;
}

static bool another(struct sct_scanner *scanner, const char *closing, const char *choices) {
  bool first = scanner->opened;
  scanner->opened = false;
  if (sct_scan_word(scanner, closing)) return false;
  if (!first && !sct_scan_word(scanner, ",")) expected(scanner, choices);
  return !scanner->error;
}

bool sct_scan_element(struct sct_scanner *scanner) { return another(scanner, "]", "',' or ']'"); }

bool sct_scan_member(struct sct_scanner *scanner) {
  if (!another(scanner, "}", "',' or '}'")) return false;
  sct_scan_string(scanner);
  if (!sct_scan_word(scanner, ":")) expected(scanner, "':'");
  return !scanner->error;
}

bool sct_scan_is(const struct sct_scanner *scanner, const char *key) {
  return strcmp(scanner->text.at, key) == 0;
}

static unsigned code_unit(struct sct_scanner *scanner) {
  char digits[5] = "";
  for (int i = 0; i < 4 && isxdigit(peek(scanner)); i++) digits[i] = *scanner->at++;
  if (!digits[3]) expected(scanner, "four hexadecimal digits after \\u");
  return (unsigned)strtoul(digits, NULL, 16);
}

static void append_unicode(struct sct_scanner *scanner) {
  unsigned code = code_unit(scanner);
  if (code >> 10 == 0xd800 >> 10 && take(scanner, "\\u")) {
    unsigned low = code_unit(scanner);
    if (low >> 10 == 0xdc00 >> 10) code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
  }
  if (!code || code >> 11 == 0xd800 >> 11)
    sct_scan_fail(scanner, "\\u%04x is not a character of a text", code);
  static const unsigned leads[] = {0, 0xc0, 0xe0, 0xf0};
  int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *SCT_PUSH(scanner->text) = (char)(leads[more] | code >> 6 * more);
  while (more--) *SCT_PUSH(scanner->text) = (char)(0x80 | (code >> 6 * more & 0x3f));
}

static void append_escape(struct sct_scanner *scanner) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  if (take(scanner, "u"))
    append_unicode(scanner);
  else if (take_one_of(scanner, letters))
    *SCT_PUSH(scanner->text) = meanings[strchr(letters, scanner->at[-1]) - letters];
  else
    expected(scanner, "one of \"\\/bfnrtu after a backslash");
}

const char *sct_scan_string(struct sct_scanner *scanner) {
  scanner->text.count = 0;
  if (!sct_scan_word(scanner, "\"")) expected(scanner, "a string in double quotes");
  while (!scanner->error && !take(scanner, "\"")) {
    if (peek(scanner) < ' ')
      expected(scanner, "a closing quote");
    else if (take(scanner, "\\"))
      append_escape(scanner);
    else
      *SCT_PUSH(scanner->text) = *scanner->at++;
  }
  if (scanner->error) scanner->text.count = 0;
  SCT_PUSH(scanner->text);
  return scanner->text.at;
}

static void take_digits(struct sct_scanner *scanner) {
  if (!isdigit(peek(scanner))) expected(scanner, "a number");
  while (isdigit(peek(scanner))) scanner->at++;
}

double sct_scan_number(struct sct_scanner *scanner) {
  peek_token(scanner);
  const char *first = scanner->at;
  take(scanner, "-");
  if (!take(scanner, "0")) take_digits(scanner);
  if (take(scanner, ".")) take_digits(scanner);
  if (take_one_of(scanner, "eE")) {
    take_one_of(scanner, "+-");
    take_digits(scanner);
  }
  /* The input has no NUL for strtod to stop at. */
  size_t length = (size_t)(scanner->at - first);
  scanner->text.count = 0;
  return strtod(memcpy(SCT_EXTEND(scanner->text, length + 1), first, length), NULL);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded. */
static void skip(struct sct_scanner *scanner, int depth) {
  int token = peek_token(scanner);
  if (depth > SCT_MAX_JSON_DEPTH) {
    sct_scan_fail(scanner, "values are nested more than %d deep", SCT_MAX_JSON_DEPTH);
  } else if (token == '{' || token == '[') {
    sct_scan_open(scanner, (char)token);
    while (token == '{' ? sct_scan_member(scanner) : sct_scan_element(scanner))
      skip(scanner, depth + 1);
  } else if (token == '"') {
    sct_scan_string(scanner);
  } else if (token == '-' || isdigit(token)) {
    sct_scan_number(scanner);
  } else if (!take(scanner, "true") && !take(scanner, "false") && !take(scanner, "null")) {
    expected(scanner, "a value");
  }
}

void sct_scan_skip(struct sct_scanner *scanner) { skip(scanner, 1); }

const char *sct_scan_next(struct sct_scanner *scanner) {
  peek_token(scanner);
  return scanner->at;
}

const char *sct_scan_past(struct sct_scanner *scanner) {
  const char *start = sct_scan_next(scanner), *at = start, *end = scanner->end;
  for (long depth = 0; at < end; at++) {
    if (!depth && (*at == ',' || *at == '}' || *at == ']')) break;
    depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    if (*at != '"') continue;
    for (at++; at < end - 1 && *at != '"'; at++) at += *at == '\\';
  }
  scanner->at = at < end ? at : end;
  return start;
}

void sct_scan_abandon(struct sct_scanner *scanner) {
  free(scanner->text.at);
  free(scanner->error);
}

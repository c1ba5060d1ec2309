#include "base/text.h"

#include "base/memory.h"

#include <math.h>
#include <pthread.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static locale_t plain_locale;

static void make_plain_locale(void) {
  locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", c);
  plain_locale = utf8 ? utf8 : c;
}

locale_t sct_use_plain_locale(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_plain_locale);
  return uselocale(plain_locale);
}

struct glyph {
  int bytes, width;
  bool valid;
  char escape[8]; /* what is printed in its place, if anything */
};

static struct glyph glyph_at(const char *text) {
  unsigned char byte = (unsigned char)*text;
  struct glyph glyph = {.bytes = 1, .width = 1, .valid = byte < 0x80};
  if (byte >= ' ' && byte < 0x7f && byte != '|') return glyph;
  if (byte >= 0x80) {
    locale_t before = sct_use_plain_locale();
    wchar_t character = 0;
    size_t bytes = mbrtowc(&character, text, strnlen(text, 4), &(mbstate_t){0});
    int width = wcwidth(character);
    uselocale(before);
    if (bytes <= 4 && character <= 0x10ffff) {
      glyph = (struct glyph){.bytes = (int)bytes, .width = width, .valid = true};
      if (width < 0) glyph.width = sprintf(glyph.escape, "\\u%04x", (unsigned)character & 0xffffU);
      return glyph;
    }
  }
  const char *named = byte == '\n' ? "\\n" : byte == '\t' ? "\\t" : byte == '\r' ? "\\r" : NULL;
  glyph.width = named ? sprintf(glyph.escape, "%s", named) : sprintf(glyph.escape, "\\x%02x", byte);
  return glyph;
}

char *sct_text_repair(const char *text) {
  const char *at = text;
  for (struct glyph glyph; *at && (glyph = glyph_at(at)).valid;) at += glyph.bytes;
  if (!*at) return NULL;
  char *repaired = sct_alloc(4 * strlen(text) + 1, 1), *end = repaired;
  for (at = text; *at;) {
    struct glyph glyph = glyph_at(at);
    end = glyph.valid ? mempcpy(end, at, (size_t)glyph.bytes) : stpcpy(end, glyph.escape);
    at += glyph.bytes;
  }
  return repaired;
}

int sct_text_width(const char *text) {
  int width = 0;
  while (*text) {
    struct glyph glyph = glyph_at(text);
    width += glyph.width;
    text += glyph.bytes;
  }
  return width;
}

static void print_glyph(FILE *out, const char *text, const struct glyph *glyph) {
  if (glyph->escape[0])
    fputs(glyph->escape, out);
  else
    fwrite(text, 1, (size_t)glyph->bytes, out);
}

int sct_control_bytes(const char *text) {
  const unsigned char *at = (const unsigned char *)text;
  if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) return 2;
  return (at[0] && at[0] < ' ') || at[0] == 0x7f;
}

void sct_text_print_inert(FILE *out, const char *text) {
  while (*text) {
    struct glyph glyph = glyph_at(text);
    if (*text == '|') glyph.escape[0] = '\0';
    print_glyph(out, text, &glyph);
    text += glyph.bytes;
  }
}

void sct_text_print(FILE *out, const char *text, int width) {
  int whole = sct_text_width(text), head = whole, tail = whole, column = 0, printed = 0;
  /* Long names tend to differ at their ends, so both are kept. */
  if (width > 0 && whole > width) {
    int kept = width > 3 ? width - 3 : 0;
    head = kept - kept / 3;
    tail = whole - kept / 3;
  }
  for (bool cut = false; *text;) {
    struct glyph glyph = glyph_at(text);
    if (column + glyph.width <= head || (cut && column >= tail)) {
      print_glyph(out, text, &glyph);
      printed += glyph.width;
    } else if (!cut) {
      cut = true;
      printed += fprintf(out, "%.*s", width, "...");
    }
    column += glyph.width;
    text += glyph.bytes;
  }
  if (printed < width) fprintf(out, "%*s", width - printed, "");
}

void sct_text_wrap(FILE *out, const char *text, int width) {
  char *words = sct_copy(text), *rest = NULL;
  int column = 0;
  for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
    int needed = sct_text_width(word);
    if (column && column + 1 + needed > width) {
      fputc('\n', out);
      column = 0;
    }
    column += fprintf(out, "%*s", column ? 1 : 0, "");
    sct_text_print(out, word, needed > width ? width : 0);
    column += needed;
  }
  free(words);
}

static struct sct_label three_digits(double value, const char *prefix, const char *unit) {
  struct sct_label label = {"-"};
  double size = fabs(value);
  int decimals = size < 9.995 && size > 0 ? 2 : size < 99.95 && size > 0 ? 1 : 0;
  const char *blank = *prefix || *unit ? " " : "";
  if (size >= 1e7)
    snprintf(label.text, sizeof label.text, "%.0e%s%s%s", value, blank, prefix, unit);
  else if (!isnan(value))
    snprintf(label.text, sizeof label.text, "%.*f%s%s%s", decimals, value, blank, prefix, unit);
  return label;
}

struct sct_label sct_duration(double seconds) {
  static const char *const prefixes[] = {"", "m", "u", "n"};
  if (fabs(seconds) < 5e-12) seconds = 0; /* what rounding leaves of a difference */
  size_t step = 0;
  for (; step + 1 < SCT_LENGTH(prefixes) && seconds != 0 && fabs(seconds) < 0.9995; step++)
    seconds *= 1000;
  return three_digits(seconds, prefixes[step], "s");
}

struct sct_label sct_quantity(double amount, const char *unit) {
  static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
  struct sct_label label;
  if (fabs(amount) < 999.5 && (amount == floor(amount) || fabs(amount) < 1)) {
    snprintf(label.text, sizeof label.text, "%.3g%s%s", amount, *unit ? " " : "", unit);
    return label;
  }
  size_t step = 0;
  for (; step + 1 < SCT_LENGTH(prefixes) && fabs(amount) >= 999.5; step++) amount /= 1000;
  return three_digits(amount, prefixes[step], unit);
}

struct sct_label sct_grouped(double count) {
  char digits[24];
  struct sct_label label = {""};
  snprintf(digits, sizeof digits, "%.0f", count);
  size_t length = strlen(digits), end = 0;
  for (size_t i = 0; i < length; i++) {
    if (i && digits[i - 1] != '-' && (length - i) % 3 == 0) label.text[end++] = ',';
    label.text[end++] = digits[i];
  }
  return label;
}

struct sct_label sct_calls_text(double calls) {
  if (calls >= 999999.5) return sct_quantity(calls, "");
  struct sct_label label = sct_grouped(calls);
  if (calls < 99.95 && calls != floor(calls))
    snprintf(label.text, sizeof label.text, "%.1f", calls);
  return label;
}

struct sct_label sct_rate_text(double value) {
  struct sct_label label = {"-"};
  if (value >= 99.95 && value < 1e12) return sct_grouped(value);
  if (isfinite(value))
    snprintf(label.text, sizeof label.text, fabs(value) < 99.95 ? "%#.3g" : "%.3g", value);
  return label;
}

struct sct_label sct_percent(double fraction) {
  struct sct_label label = {"-"};
  if (isfinite(fraction)) snprintf(label.text, sizeof label.text, "%.1f%%", 100 * fraction);
  return label;
}

struct sct_label sct_local_time(double epoch_seconds) {
  struct sct_label label = {"unknown"};
  struct tm local;
  if (!(epoch_seconds > 0 && epoch_seconds < 1e11)) return label;
  time_t whole = (time_t)epoch_seconds;
  if (localtime_r(&whole, &local)) strftime(label.text, sizeof label.text, "%F %T", &local);
  return label;
}

bool sct_terminals_take_colour(void) {
  const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
  if ((refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0)) return false;
  /* Open MPI gives its ranks a terminal of its own, even when the job writes to a file. */
  return !getenv("OMPI_COMM_WORLD_RANK");
}

bool sct_wants_colour(FILE *out) { return sct_terminals_take_colour() && isatty(fileno(out)); }

/* A tool for NVTX. Every library that uses NVTX has its own tables of functions, and lets the tool
 * fill them in at its first call. The numbers and layouts here are NVTX's binary interface. */
#include "intercept/annotations/ranges.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>

/* A name that has to be made. One byte too many shows whether the cut splits a character. */
struct sct_utf8 {
  char text[SCT_RANGE_NAME_BYTES + 2];
};

enum { PLACES = 2 * SCT_MAX_RANGES, MOST_PROBES = 64 };

/* A lasting copy, the same for equal texts. SCT_OTHER_RANGES once there are too many. */
static const char *text_kept(const char *text) {
  static char *_Atomic places[PLACES];
  SCT_KEEP_ERRNO;
  if (!text) return NULL;
  uint32_t hash = 2166136261U; /* FNV-1a */
  for (int i = 0; i < SCT_RANGE_NAME_BYTES && text[i]; i++)
    hash = (hash ^ (unsigned char)text[i]) * 16777619U;
  for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
    char *_Atomic *place = &places[(hash + probe) % PLACES];
    char *kept = *place;
    if (!kept) {
      /* One byte more than a name, which shows whether the cut splits a character. */
      char *copy = strndup(text, SCT_RANGE_NAME_BYTES + 1);
      if (!copy) break;
      if (atomic_compare_exchange_strong(place, &kept, copy)) return copy;
      free(copy);
    }
    if (strncmp(kept, text, SCT_RANGE_NAME_BYTES) == 0) return kept;
  }
  return SCT_OTHER_RANGES;
}

/* As much of `wide` as fits, whatever the program's locale. Returns buffer->text. */
static const char *text_narrowed(struct sct_utf8 *buffer, const wchar_t *wide) {
  static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
  char *at = buffer->text;
  for (; wide && *wide; wide++) {
    uint32_t code = (uint32_t)*wide;
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) code = 0xfffd;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    if (at - buffer->text + more >= SCT_RANGE_NAME_BYTES) break;
    *at++ = (char)(lead[more] | code >> 6 * more);
    while (more--) *at++ = (char)(0x80 | (code >> 6 * more & 0x3f));
  }
  *at = '\0';
  return buffer->text;
}

/* What push and pop return without a tool, and so with this one. */
enum { NO_LEVEL = -2 };
enum { CALLBACK_TABLES = 1, PLAIN_MODULE = 1, DOMAIN_MODULE = 5 };
enum { NARROW = 1, WIDE = 2, REGISTERED = 3 };

struct event {
  uint16_t version, size;
  uint32_t category_colour_and_payload[7];
  int32_t message_kind;
  const void *message;
};

typedef void (*function)(void);

struct callback_tables {
  size_t size;
  int (*of_module)(int module, function ***places, unsigned *count);
};

/* The handle of a domain or of a registered string is its kept text. */
static const char default_domain[] = "";

static const char *stack_of(const char *domain) { return domain ? domain : default_domain; }

/* The name of an event's range, which is in `buffer` if it has to be made. */
static const char *name_of(struct sct_utf8 *buffer, const char *domain, const struct event *event) {
  int kind = event && event->size >= sizeof *event ? event->message_kind : 0;
  bool has_domain = domain && *domain;
  struct sct_utf8 narrowed;
  const char *name = kind == NARROW || kind == REGISTERED ? event->message : NULL;
  if (kind == WIDE) name = text_narrowed(has_domain ? &narrowed : buffer, event->message);
  if (!has_domain) return name;
  char *at = buffer->text, *end = at + sizeof buffer->text - 1;
  const char *parts[] = {domain, ": ", name && *name ? name : "(unnamed)"};
  for (int i = 0; i < 3; i++) at = mempcpy(at, parts[i], strnlen(parts[i], (size_t)(end - at)));
  *at = '\0';
  return buffer->text;
}

static int push(const char *domain, const char *name) {
  sct_annotation_push(stack_of(domain), name);
  return NO_LEVEL;
}

static int push_in(const char *domain, const struct event *event) {
  struct sct_utf8 buffer;
  return push(domain, name_of(&buffer, domain, event));
}
static int push_event(const struct event *event) { return push_in(NULL, event); }
static int push_narrow(const char *name) { return push(NULL, name); }
static int push_wide(const wchar_t *name) {
  struct sct_utf8 buffer;
  return push(NULL, text_narrowed(&buffer, name));
}

static int pop_in(const char *domain) {
  SCT_TELL_RANGES(pop(stack_of(domain)));
  return NO_LEVEL;
}
static int pop(void) { return pop_in(NULL); }

/* The program gets the range's number plus one, as 0 stands for none. */
static uint64_t start_narrow(const char *name) {
  int range = sct_annotation_number(name);
  SCT_TELL_RANGES(start(range));
  return (uint64_t)range + 1;
}

static uint64_t start_in(const char *domain, const struct event *event) {
  struct sct_utf8 buffer;
  return start_narrow(name_of(&buffer, domain, event));
}
static uint64_t start_event(const struct event *event) { return start_in(NULL, event); }
static uint64_t start_wide(const wchar_t *name) {
  struct sct_utf8 buffer;
  return start_narrow(text_narrowed(&buffer, name));
}

static void end(uint64_t id) {
  if (id > 0 && id <= SCT_MAX_RANGES) SCT_TELL_RANGES(stop((int)id - 1));
}

static void end_in(const char *domain, uint64_t id) {
  (void)domain;
  end(id);
}

static const char *keep_wide(const wchar_t *text) {
  struct sct_utf8 buffer;
  return text_kept(text_narrowed(&buffer, text));
}

static const char *register_narrow(const char *domain, const char *text) {
  (void)domain;
  return text_kept(text);
}

static const char *register_wide(const char *domain, const wchar_t *text) {
  (void)domain;
  return keep_wide(text);
}

static const struct {
  int module;
  unsigned place;
  function ours;
} callbacks[] = {
    {PLAIN_MODULE, 4, (function)start_event},       {PLAIN_MODULE, 5, (function)start_narrow},
    {PLAIN_MODULE, 6, (function)start_wide},        {PLAIN_MODULE, 7, (function)end},
    {PLAIN_MODULE, 8, (function)push_event},        {PLAIN_MODULE, 9, (function)push_narrow},
    {PLAIN_MODULE, 10, (function)push_wide},        {PLAIN_MODULE, 11, (function)pop},
    {DOMAIN_MODULE, 2, (function)start_in},         {DOMAIN_MODULE, 3, (function)end_in},
    {DOMAIN_MODULE, 4, (function)push_in},          {DOMAIN_MODULE, 5, (function)pop_in},
    {DOMAIN_MODULE, 10, (function)register_narrow}, {DOMAIN_MODULE, 11, (function)register_wide},
    {DOMAIN_MODULE, 12, (function)text_kept},       {DOMAIN_MODULE, 13, (function)keep_wide},
};

SCT_EXPORT int InitializeInjectionNvtx2(const void *(*exported)(uint32_t table));
/* A tool that is loaded already. NVTX would have called it, had sct run not set the variable. */
SCT_EXPORT __attribute__((weak)) int
InitializeInjectionNvtx2Preinject(const void *(*exported)(uint32_t table));

int InitializeInjectionNvtx2(const void *(*exported)(uint32_t table)) {
  if (InitializeInjectionNvtx2Preinject) return InitializeInjectionNvtx2Preinject(exported);
  const struct callback_tables *tables = exported(CALLBACK_TABLES);
  if (!tables || tables->size < sizeof *tables) return 0;
  for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++) {
    function **places = NULL;
    unsigned count = 0, place = callbacks[i].place;
    if (tables->of_module(callbacks[i].module, &places, &count) && place < count && places[place])
      *places[place] = callbacks[i].ours;
  }
  return 1;
}

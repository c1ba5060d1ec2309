/* From a linker's symbol to the name that the programmer wrote. */
#include "naming/objects.h"

#include "base/memory.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* A longer name loses template arguments, the innermost first. */
enum { LONG_NAME = 100 };

static size_t prefix(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0 ? strlen(start) : 0;
}

/* Those of a compiler's copies and parts of a function. Other dots belong to the name, as in Go. */
static void cut_suffixes(char *symbol) {
  static const char *const suffixes[] = {"._omp_",      ".omp_",    "..omp_",   ".constprop",
                                         ".isra",       ".part.",   ".cold",    ".lto_priv",
                                         ".localalias", ".llvm.",   ".__uniq",  ".specialized",
                                         ".extracted",  ".DIR.OMP", " [clone ", "@"};
  for (char *at = symbol + (*symbol != '\0'); *at; at++) {
    bool suffix = *at == '.' && isdigit((unsigned char)at[1]);
    for (size_t i = 0; i < SCT_LENGTH(suffixes); i++) suffix |= prefix(at, suffixes[i]) > 0;
    if (!suffix) continue;
    *at = '\0';
    return;
  }
}

/* The runtime is looked for now, so that building libsct needs no C++ compiler. */
static char *demangled(const char *symbol) {
  static const char *const runtimes[] = {"libstdc++.so.6", "libc++abi.so.1"};
  static char *(*demangle)(const char *, char *, size_t *, int *);
  for (size_t i = 0; !demangle && i < SCT_LENGTH(runtimes); i++) {
    void *runtime = dlopen(runtimes[i], RTLD_LAZY);
    if (runtime) *(void **)&demangle = dlsym(runtime, "__cxa_demangle");
  }
  return demangle ? demangle(symbol, NULL, NULL, &(int){0}) : NULL;
}

/* The length of the operator's name at `at`, whose brackets and blanks are not syntax, or 0. */
static size_t operator_length(const char *at) {
  size_t length = prefix(at, "operator");
  if (!length || isalnum((unsigned char)at[length]) || at[length] == '_') return 0;
  if (prefix(at + length, "()") || prefix(at + length, "[]")) return length + 2;
  if (at[length] == ' ') return length + strcspn(at + length, "(<");
  length += at[length] == '<' ? strspn(at + length, "<=>") : strspn(at + length, "+-*/%^&|~!=>,");
  return length + (prefix(at + length, " <") > 0);
}

/* The length of the word, operator or whole bracket at `at`. */
static size_t token_length(const char *at) {
  static const char opening[] = "(<[{", closing[] = ")>]}";
  size_t length = operator_length(at);
  if (length) return length;
  while (isalnum((unsigned char)at[length]) || at[length] == '_') length++;
  if (length) return length;
  const char *bracket = strchr(opening, *at);
  if (!bracket) return 1;
  /* Between parentheses, < and > may be comparisons. */
  for (length = 1; at[length] && at[length] != closing[bracket - opening];)
    length += *at == '(' && at[length] == '<' ? 1 : token_length(at + length);
  return length + (at[length] != '\0');
}

static void drop_all(char *text, const char *part) {
  for (char *at; (at = strstr(text, part));)
    memmove(at, at + strlen(part), strlen(at + strlen(part)) + 1);
}

/* Takes the return type, the parameters and their qualifiers out of a C++ signature. */
static void keep_name(char *signature) {
  static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
  drop_all(signature, "(anonymous namespace)::");
  char *to = signature;
  for (const char *at = signature, *next; *at; at = next) {
    next = at + token_length(at);
    if (*at == '(') {
      for (size_t i = 0; i < SCT_LENGTH(qualifiers); i++) next += prefix(next, qualifiers[i]);
    } else if (*at == ' ') {
      to = signature;
    } else if (!prefix(at, "[abi:")) {
      memmove(to, at, (size_t)(next - at));
      to += next - at;
    }
  }
  *to = '\0';
}

/* A copy in which template arguments below `levels` are "<...>". */
static char *with_levels(const char *name, int levels) {
  char *text = sct_copy("");
  int depth = 0;
  for (const char *at = name; *at;) {
    bool hidden = *at == '<' && depth == levels, opens = *at == '<' && !hidden;
    size_t length = opens ? 1 : token_length(at);
    depth += opens - (*at == '>');
    sct_append(&text, "%.*s", hidden ? (int)strlen("<...>") : (int)length, hidden ? "<...>" : at);
    at += length;
  }
  return text;
}

static char *cxx_name(const char *symbol) {
  enum { MOST_LEVELS = 3 };
  char *name = prefix(symbol, "_Z") ? demangled(symbol) : NULL;
  if (!name) return NULL;
  keep_name(name);
  for (int levels = MOST_LEVELS; levels >= 0 && strlen(name) > LONG_NAME; levels--) {
    char *shorter = with_levels(name, levels);
    free(name);
    name = shorter;
  }
  return name;
}

/* Flang writes a capital before each module, submodule, host and procedure: _QMoceanPstep. */
static char *flang_name(const char *symbol) {
  if (!prefix(symbol, "_Q") || !strchr(symbol, 'P')) return NULL;
  char *name = sct_copy("");
  for (const char *at = symbol + 2; *at;) {
    int length = (int)strcspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (!strchr("MSFP", *at)) {
      free(name);
      return NULL;
    }
    if (length) sct_append(&name, "%s%.*s", *name ? "::" : "", length, at + 1);
    at += 1 + length;
  }
  return name;
}

static char *fortran_name(const char *symbol) {
  if (strcmp(symbol, "MAIN__") == 0 || strcmp(symbol, "_QQmain") == 0) return sct_copy("MAIN");
  const char *gnu = strstr(symbol, "_MOD_"), *intel = strstr(symbol, "_mp_"),
             *end = strchr(symbol, '\0');
  if (prefix(symbol, "__") && gnu && gnu > symbol + 2)
    return sct_format("%.*s::%s", (int)(gnu - symbol - 2), symbol + 2, gnu + strlen("_MOD_"));
  const char *procedure = intel ? intel + strlen("_mp_") : end;
  if (isalpha((unsigned char)*symbol) && end - procedure > 1 && end[-1] == '_')
    return sct_format("%.*s::%.*s", (int)(intel - symbol), symbol, (int)(end - procedure - 1),
                      procedure);
  return flang_name(symbol);
}

void sct_name_of_symbol(char *name, size_t size, const char *symbol) {
  char *plain = sct_copy(symbol);
  cut_suffixes(plain);
  char *written = cxx_name(plain);
  if (!written) written = fortran_name(plain);
  snprintf(name, size, "%s", written ? written : plain);
  free(written);
  free(plain);
}

#include "naming/naming.h"

#include "base/helper.h"
#include "config.h"
#include "naming/protocol.h"
#include "profile/function_parts.h"

#include <stdio.h>
#include <string.h>

struct naming {
  struct sct_profile *profile;
  struct sct_stored *stored; /* or NULL */
  SCT_ARRAY(struct sct_detail *) wanted;
  char *path;
  struct sct_hidden_child helper;
  bool started;
  char cause[400]; /* the first cause of missing names */
};

#define NOTE_CAUSE(naming, ...)                                                                    \
  (*(naming)->cause ? 0 : snprintf((naming)->cause, sizeof(naming)->cause, __VA_ARGS__))

static void consider(struct naming *naming, struct sct_detail *detail) {
  const struct sct_code *code = &detail->code;
  if (!code->object) {
    if (code->name && strncmp(code->name, "_Z", 2) == 0) *SCT_PUSH(naming->wanted) = detail;
    return;
  }
  /* What the kernel maps into a process has a name, but no path. */
  if (code->name || *code->object != '/') return;
  if (naming->stored && !code->build_id)
    NOTE_CAUSE(naming, "%.200s has no build id to tell that it is the same as in the run",
               code->object);
  else
    *SCT_PUSH(naming->wanted) = detail;
}

static const char *subject_of(const struct sct_code *code) {
  return code->object ? code->object : code->name;
}

/* By object and address, so that the helper reads each object once. Two that have the same answer
 * compare equal. */
static int order_questions(const void *left, const void *right) {
  const struct sct_detail *a = *(struct sct_detail *const *)left,
                          *b = *(struct sct_detail *const *)right;
  int order = strcmp(subject_of(&a->code), subject_of(&b->code));
  if (!order)
    order =
        strcmp(a->code.build_id ? a->code.build_id : "", b->code.build_id ? b->code.build_id : "");
  if (!order) order = SCT_ORDER(a->kind, b->kind);
  if (!order) order = SCT_ORDER(a->code.offset, b->code.offset);
  return order ? order : SCT_ORDER(a->code.hot_offset, b->code.hot_offset);
}

/* Waits for the helper's first zero byte. Any text in its place says why it could not start. */
static bool helper_is_ready(struct naming *naming) {
  char words[200] = "", byte;
  for (size_t length = 0; sct_helper_receive(naming->helper.socket, &byte, 1);) {
    if (!byte) return true;
    if (length + 1 < sizeof words) words[length++] = byte;
  }
  words[strcspn(words, "\n")] = '\0';
  NOTE_CAUSE(naming, SCT_NAMES_HELPER " did not start: %s",
             *words ? words : "it crashed or was killed");
  return false;
}

static bool ask(struct naming *naming, const struct sct_detail *detail,
                struct sct_name_answer *answer) {
  const struct sct_code *code = &detail->code;
  struct sct_name_question question = {.offset = code->offset,
                                       .hot_offset = code->hot_offset,
                                       .kind = code->object ? detail->kind : SCT_KERNEL};
  const char *subject = subject_of(code);
  snprintf(question.subject, sizeof question.subject, "%s", subject);
  snprintf(question.build_id, sizeof question.build_id, "%s", code->build_id ? code->build_id : "");
  if (!sct_helper_send(naming->helper.socket, &question, sizeof question) ||
      !sct_helper_receive(naming->helper.socket, answer, sizeof *answer)) {
    NOTE_CAUSE(naming, SCT_NAMES_HELPER " failed on %.200s, or took more than %d s", subject,
               SCT_NAMING_SECONDS);
    return false;
  }
  answer->name[sizeof answer->name - 1] = answer->file[sizeof answer->file - 1] = '\0';
  if (answer->outcome == SCT_OBJECT_GONE) NOTE_CAUSE(naming, "%.200s cannot be read here", subject);
  if (answer->outcome == SCT_OBJECT_CHANGED)
    NOTE_CAUSE(naming, "%.200s has changed since the run began", subject);
  if (answer->outcome == SCT_NO_ELFUTILS) NOTE_CAUSE(naming, "libsct was built without elfutils");
  return true;
}

static void ask_all(struct naming *naming) {
  SCT_SORT(naming->wanted, order_questions);
  struct sct_name_answer answer;
  bool repeated = false;
  for (size_t i = 0; i < naming->wanted.count; i++) {
    struct sct_detail **detail = &naming->wanted.at[i];
    if (!repeated && !ask(naming, *detail, &answer)) return;
    repeated = i + 1 < naming->wanted.count && order_questions(detail, detail + 1) == 0;
    struct sct_code *code = &(*detail)->code;
    if (*answer.name) code->name = sct_intern(naming->profile, answer.name);
    if (!*answer.file || answer.line <= 0) continue;
    code->file = sct_intern(naming->profile, answer.file);
    code->line = answer.line;
  }
}

static void consult_helper(struct naming *naming) {
  naming->path = sct_helper_find(SCT_NAMES_HELPER);
  if (!naming->path) {
    NOTE_CAUSE(naming, "the helper " SCT_NAMES_HELPER " is not installed in %s", SCT_PKGLIBEXECDIR);
    return;
  }
  int error =
      sct_helper_start(&naming->helper, (char *[]){naming->path, PACKAGE_VERSION, NULL}, -1);
  naming->started = !error;
  if (error) NOTE_CAUSE(naming, SCT_NAMES_HELPER " did not start: %s", strerror(error));
  if (!error && helper_is_ready(naming)) ask_all(naming);
}

static void fill_in(void *argument) {
  struct naming *naming = argument;
  SCT_EACH (path, naming->profile->paths)
    SCT_EACH (detail, path->details) consider(naming, detail);
  if (naming->stored)
    SCT_EACH (process, naming->stored->processes)
      SCT_EACH (row, process->details) consider(naming, &row->detail);
  if (naming->wanted.count) {
    consult_helper(naming);
    /* Kernels are known by name, and overloads now share one. */
    SCT_EACH (path, naming->profile->paths) sct_details_settle(&path->details, true);
  }
  if (!*naming->cause) return;
  char note[sizeof SCT_UNNAMED_NOTE + sizeof naming->cause + 2];
  snprintf(note, sizeof note, SCT_UNNAMED_NOTE " %s.", naming->cause);
  sct_profile_note(naming->profile, note);
}

static void name_code(struct naming *naming) {
  sct_try(fill_in, naming);
  if (naming->started) sct_hidden_child_end(&naming->helper);
  free(naming->wanted.at);
  free(naming->path);
}

void sct_name_code(struct sct_profile *profile) { name_code(&(struct naming){.profile = profile}); }

void sct_name_stored_code(struct sct_stored *stored) {
  name_code(&(struct naming){.profile = &stored->profile, .stored = stored});
  struct sct_function_parts parts = {0};
  struct sct_ranking times[SCT_MOST_SPLIT_FUNCTIONS] = {0};
  if (stored->processes.count) sct_find_function_parts(&stored->profile, &parts);
  SCT_EACH (process, stored->processes)
    sct_add_function_parts(&parts, &stored->profile, process, times);
  if (parts.functions) sct_join_function_parts(&stored->profile, &parts, times);
}

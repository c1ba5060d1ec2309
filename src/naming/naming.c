#include "naming/naming.h"

#include "base/helper.h"
#include "config.h"
#include "naming/inlining.h"
#include "naming/protocol.h"
#include "profile/function_parts.h"

#include <stdio.h>
#include <string.h>

struct wanted {
  struct sct_code *code;
  int kind; /* as in struct sct_name_question */
};

struct naming {
  struct sct_profile *profile;
  struct sct_stored *stored; /* or NULL */
  SCT_ARRAY(struct wanted) wanted;
  struct sct_inlining inlining;
  char *path;
  struct sct_hidden_child helper;
  bool started;
  char cause[400]; /* the first cause of missing names */
};

#define NOTE_CAUSE(naming, ...)                                                                    \
  (*(naming)->cause ? 0 : snprintf((naming)->cause, sizeof(naming)->cause, __VA_ARGS__))

static void consider(struct naming *naming, struct sct_code *code, int kind) {
  if (!code->object) {
    if (code->name && strncmp(code->name, "_Z", 2) == 0)
      *SCT_PUSH(naming->wanted) = (struct wanted){code, SCT_KERNEL};
    return;
  }
  if (code->name || (*code->object != '/' && !strstr(code->object, "vdso"))) return;
  if (naming->stored && !code->build_id)
    NOTE_CAUSE(naming, "%.200s has no build id to tell that it is the same as in the run",
               code->object);
  else
    *SCT_PUSH(naming->wanted) = (struct wanted){code, kind};
}

/* A function is asked for at its longest place, which gives it its line. */
static void consider_frames(struct naming *naming, sct_frames *frames) {
  sct_frames_sort(frames);
  SCT_EACH (frame, *frames) {
    if (frame + 1 < frames->at + frames->count && frame[1].kind == SCT_PLACE_FRAME &&
        frame[1].parent == frame - frames->at)
      frame->code.hot_offset = frame[1].code.hot_offset;
    consider(naming, &frame->code, SCT_IN_CALL_STACK);
  }
}

static const char *subject_of(const struct sct_code *code) {
  return code->object ? code->object : code->name;
}

/* By object and address, so that the helper reads each object once. Two that have the same answer
 * compare equal. */
static int order_questions(const void *left, const void *right) {
  const struct wanted *one = left, *other = right;
  const struct sct_code *a = one->code, *b = other->code;
  int order = strcmp(subject_of(a), subject_of(b));
  if (!order) order = strcmp(a->build_id ? a->build_id : "", b->build_id ? b->build_id : "");
  if (!order) order = SCT_ORDER(a->hot_offset, b->hot_offset);
  if (!order) order = SCT_ORDER(a->offset, b->offset);
  return order ? order : SCT_ORDER(one->kind, other->kind);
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

static bool receive(struct naming *naming, struct sct_name_answer *answer, const char *subject) {
  if (!sct_helper_receive(naming->helper.socket, answer, sizeof *answer)) {
    NOTE_CAUSE(naming, SCT_NAMES_HELPER " failed on %.200s, or took more than %d s", subject,
               SCT_NAMING_SECONDS);
    return false;
  }
  answer->name[sizeof answer->name - 1] = answer->file[sizeof answer->file - 1] = '\0';
  answer->unit[sizeof answer->unit - 1] = '\0';
  return true;
}

static void take_answer(struct naming *naming, struct sct_code *code,
                        const struct sct_name_answer *answer) {
  if (*answer->name) code->name = sct_intern(naming->profile, answer->name);
  if (*answer->unit) code->unit = sct_intern(naming->profile, answer->unit);
  if (!*answer->file || answer->line <= 0) return;
  code->file = sct_intern(naming->profile, answer->file);
  code->line = answer->line;
}

static bool ask(struct naming *naming, struct wanted wanted, struct sct_name_answer *answer) {
  const struct sct_code *code = wanted.code;
  struct sct_name_question question = {code->offset, code->hot_offset, .kind = wanted.kind};
  const char *subject = subject_of(code);
  snprintf(question.subject, sizeof question.subject, "%s", subject);
  snprintf(question.build_id, sizeof question.build_id, "%s", code->build_id ? code->build_id : "");
  sct_helper_send(naming->helper.socket, &question, sizeof question);
  if (!receive(naming, answer, subject)) return false;
  for (int i = 0; i < answer->following; i++) {
    struct sct_name_answer next;
    if (!receive(naming, &next, subject)) return false;
    struct sct_code *function =
        sct_inlining_add(&naming->inlining, code, next.is_called ? SCT_CALLED : i);
    if (next.is_called) function->offset = function->hot_offset = next.start;
    take_answer(naming, function, &next);
  }
  if (*subject != '/') return true;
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
  SCT_EACH (wanted, naming->wanted) {
    if (!repeated && !ask(naming, *wanted, &answer)) return;
    repeated = wanted + 1 < naming->wanted.at + naming->wanted.count &&
               order_questions(wanted, wanted + 1) == 0;
    take_answer(naming, wanted->code, &answer);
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
  SCT_EACH (path, naming->profile->paths) {
    SCT_EACH (detail, path->details) consider(naming, &detail->code, detail->kind);
    consider_frames(naming, &path->frames);
    SCT_EACH (delay, path->delays)
      consider(naming, &delay->code, delay->operation ? SCT_CALL_SITE : SCT_FUNCTION);
  }
  if (naming->stored)
    SCT_EACH (process, naming->stored->processes)
      SCT_EACH (row, process->details) consider(naming, &row->detail.code, row->detail.kind);
  if (naming->wanted.count) {
    consult_helper(naming);
    /* Kernels are known by name, and overloads now share one. */
    SCT_EACH (path, naming->profile->paths) sct_details_settle(&path->details, true);
  }
  SCT_EACH (path, naming->profile->paths) sct_expand_places(&path->frames, &naming->inlining);
  sct_profile_trim_frames(naming->profile);
  if (!*naming->cause) return;
  char note[sizeof SCT_UNNAMED_NOTE + sizeof naming->cause + 2];
  snprintf(note, sizeof note, SCT_UNNAMED_NOTE " %s.", naming->cause);
  sct_profile_note(naming->profile, note);
}

static void name_code(struct naming *naming) {
  sct_try(fill_in, naming);
  if (naming->started) sct_hidden_child_end(&naming->helper);
  free(naming->wanted.at);
  sct_inlining_free(&naming->inlining);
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

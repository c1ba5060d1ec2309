/* The part of struct sct_hooks that follows the program from its start to its report. */
#ifndef SCT_HOOKS_PROGRAM_H
#define SCT_HOOKS_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>

struct sct_operation_type;

/* Which ranks make the report of sct run together, as the roll call after MPI_Init found. */
struct sct_attendance {
  enum {
    SCT_NO_ROLL_CALL, /* the start of MPI was not seen, if there was one */
    SCT_ALL_RANKS,
    SCT_SOME_RANKS,
    SCT_UNKNOWN_RANKS,    /* the ranks had no way to ask */
    SCT_MISSED_ROLL_CALL, /* the others went on without this rank */
  } kind;
  int comm; /* of SCT_SOME_RANKS: the Fortran handle of a private communicator, in world order */
};

/* Where the messages and the summary of sct run go. A signal handler may write to it. */
struct sct_message_stream {
  void (*write)(const char *bytes, size_t size);
  bool is_terminal;
};

struct sct_program_hooks {
  /* Starts the timer "(program)" on the calling thread, and with it the recording of all below.
   * A second call starts it afresh: make one at the end of MPI_Init, with `in_mpi`. With
   * `wrapped` (sct run), sct_finalize keeps the measurements for `report`. False under
   * SCT_ENABLE=0. */
  bool (*begin)(bool wrapped, bool in_mpi);
  /* Follows that second call, which leaves "(program)" running if the program has used a timer. The
   * `seconds` that MPI took to start then count as a call of `type`, unless that is NULL. `age` is
   * the seconds since the process, or the script around it, was started. */
  void (*started)(const struct sct_operation_type *type, const void *caller, double seconds,
                  double age);
  /* Stops "(program)". Call it at the start of MPI_Finalize. */
  void (*end)(void);
  /* The report of sct run, collective over the ranks that attend: the summary on stderr,
   * and unless `file` is NULL the format that its extension names, or else JSON. */
  void (*report)(const char *file, struct sct_attendance attendance);
  /* `stream` is static, and takes the place of stderr. Call it before `begin`. */
  void (*use_message_stream)(const struct sct_message_stream *stream);
  /* What timers measure between these two comes too late for that report, and gets a message. */
  void (*begin_late_timers)(void);
  void (*name_late_timers)(void);
  /* The process is a rank of its launcher's job, even if it never calls MPI_Init. */
  void (*mpi_session_opened)(void);
  /* Whether the program has made timers in this copy of libsct, which detach would destroy. */
  bool (*has_timers)(void);
  /* Whether the calling thread is inside a timer or a range. */
  bool (*has_open_timer)(void);
  /* Frees this copy of libsct, because another one has attached. */
  void (*detach)(void);
  /* Says why some of the program's MPI or OpenMP cannot be seen, which voids the efficiencies.
   * `why` is static, and says what to do about it. */
  void (*unobserved)(const char *why);
  /* A static sentence for the report, which replaces an earlier one. */
  void (*note)(const char *text);
  /* As sct_pause and sct_resume. */
  void (*set_paused)(bool paused);
};

#endif

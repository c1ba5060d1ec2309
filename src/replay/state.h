/* One rank's replay in progress, which the files behind replay.h share. Unless it says otherwise, a
 * rank here is one of the exchange. */
#ifndef SCT_REPLAY_STATE_H
#define SCT_REPLAY_STATE_H

#include "profile/own_time.h"
#include "replay/replay.h"

enum { SCT_MOST_WINDOWS = 32, SCT_MOST_CANDIDATES = SCT_MOST_DELAYS };

/* Where a rank stands in each of the runs that are replayed side by side. */
enum {
  SCT_IDEAL_CLOCK, /* on the ideal network */
  SCT_REAL_CLOCK,  /* as it was, but never behind the sender of a message */
  SCT_FIRST_TRIAL_CLOCK,
  SCT_MOST_CLOCKS = SCT_FIRST_TRIAL_CLOCK + 3 * SCT_MOST_CANDIDATES
};

/* `at` has `clock_count` clocks, and then for each candidate how much of it lies on the critical
 * path. That counts each stretch as its usual share of the rank's own total. So it grows alike on
 * slow and on fast ranks, and faster only where the path goes through the work of several. */
struct sct_clocks {
  int rank;    /* of the profile, whose ideal clock this is */
  double sent; /* the real clock of that rank then */
  double at[SCT_MOST_CLOCKS + SCT_MOST_CANDIDATES];
};

/* A piece of this rank's work. */
struct sct_work_item {
  uint64_t key;
  int parent; /* which precedes it, or -1 */
  int path, kind;
  int code;                /* the log's function or site */
  double seconds;          /* in the whole run */
  bool is_repeated_inside; /* one of its parts has nearly all its time */
  int candidate;           /* or -1 */
  uint64_t within;         /* a bit for each candidate that it is a part of */
};

/* A piece of work that the replay tries leaving out. The list is the same on all ranks. */
struct sct_candidate_work {
  int item;    /* this rank's, or -1 */
  double rate; /* the share of the run that it takes on the mean rank of those that do it */
  /* Its clocks. They are one where all ranks do it: see walk.c. */
  int evened, removed, credited;
  /* Weighted sums over the windows. */
  double work, waiting, critical, chained;
};

/* The own work of one timer between two call sites, wherever they follow each other. */
struct sct_stretch_class {
  int path, site;
  double count, seconds, periods;
  int item;        /* for one that has too few samples; else -1 */
  double *sampled; /* the periods of its samples, by candidate; or NULL */
};

/* A timer's own work between two calls. */
struct sct_piece {
  int path;
  int class; /* -1 if it does not count */
  double seconds;
};

/* What a call sends, receives or takes part in. */
struct sct_link {
  const struct sct_log_entry *entry;
  int posted, awaited;            /* calls; `awaited` is -1 if none waits for it */
  int next_awaited, same_request; /* links, or -1 */
  int peer;                       /* or circle; -1 if the other side is not in the replay */
  int other; /* of a send, its place among those to the peer; of a receive, the send to answer */
  bool is_followed, is_settled;
  struct sct_clocks *arrived;
  struct sct_gathering *gathering;
};

/* What the replay knows of a call of the log. */
struct sct_step {
  int window; /* or -1 */
  int first_piece, pieces;
  int links_end, first_awaited;
  int unfollowed; /* things that it waits for */
  /* For the timeline. */
  double shift; /* of the real clock at its end */
  bool is_replayed;
};

struct sct_replayed_window {
  double weight; /* the time that it stands for, over its length */
  int first_call, end_call;
  int first_counted, end_counted; /* its edges only bring the clocks into step */
};

/* A send as its receiver learns of it. */
struct sct_listed_send {
  uint64_t channel, checksum;
  int link; /* the sender's */
  short window;
  bool wants_answer;
};

struct sct_counted_receive {
  const struct sct_log_entry *entry;
  int link, window;
};

struct sct_peer {
  int rank;
  SCT_ARRAY(struct sct_listed_send) sent, received; /* to it, and from it */
  SCT_ARRAY(struct sct_counted_receive) counted;    /* in the order of their checksums */
  int *receivers;                                   /* for each of `received` its link, or -1 */
};

/* A communicator in one window. */
struct sct_circle {
  uint64_t key;
  struct sct_comm_tree tree;
  int first_turn;
  SCT_ARRAY(int) links; /* by turn */
  struct sct_turns {
    int from, to;
  } turns; /* that all ranks below have, and in the end all ranks */
  int children_heard;
};

/* The sums of one timer over the windows. */
struct sct_path_sums {
  double calls, mpi, ideal_wait, unfollowed;
};

/* What the ranks agree on, a member in each phase. */
struct sct_common_windows {
  int count; /* -1 if no rank has a log */
  double length;
  struct sct_window at[SCT_MOST_WINDOWS];
};
struct sct_nominees {
  int count;
  struct sct_nominee {
    uint64_t key;
    double seconds;
  } at[SCT_MOST_CANDIDATES];
  int busiest_rank; /* of the profile */
  double most_work;
};
struct sct_work_totals {
  double ranks[SCT_MOST_CANDIDATES], seconds[SCT_MOST_CANDIDATES];
  double most[SCT_MOST_CANDIDATES]; /* of a rank */
};
struct sct_ending {
  struct sct_clocks clocks;
  double timeline_end;
  bool is_stopped;
};
struct sct_window_sums {
  double ranks, replayed; /* that have a log, and the seconds that they have walked */
  double most_work[SCT_MOST_CANDIDATES]; /* of a rank */
  struct sct_effect {
    double waiting, work;
  } of[SCT_MOST_WINDOWS][SCT_MOST_CANDIDATES];
};

/* It goes up the tree of all ranks when they are at rest, and comes down with the job's figures. */
struct sct_wave {
  long long sent, received; /* letters */
  double obstacle;          /* the least of any rank, or INFINITY: see sct_obstacle */
  bool has_failed, is_late;
};

struct sct_letter {
  enum sct_letter_kind {
    SCT_WAVE_UP,
    SCT_WAVE_DOWN,
    SCT_TRAFFIC_LETTER,
    SCT_SENDS_LETTER,
    SCT_TURNS_UP,
    SCT_TURNS_DOWN,
    SCT_MESSAGE_LETTER,
    SCT_ANSWER_LETTER,
    SCT_COLLECTIVE_UP,
    SCT_COLLECTIVE_DOWN,
  } kind;
  int from;
  int number;      /* of a send, a link or a turn */
  uint64_t circle; /* its key */
  struct sct_wave wave;
  /* Its contents follow. */
};

struct sct_replay {
  struct sct_exchange *exchange;
  const struct sct_rank_log *log;
  struct sct_profile *profile;
  struct sct_process *process;

  int phase;
  struct sct_comm_tree tree;
  struct sct_wave own, below, last; /* this rank's, its children's, and the job's in the last one */
  int children_heard;
  bool has_reported;
  const char *failure; /* why it has no results */

  struct sct_common_windows common;
  struct sct_nominees nominees;
  struct sct_work_totals totals;
  struct sct_ending ending;
  struct sct_window_sums sums;

  struct sct_replayed_window windows[SCT_MOST_WINDOWS];
  struct sct_step *steps;   /* by call */
  int program;              /* its path */
  struct sct_split *splits; /* by path, for the whole run */
  double measured;          /* the seconds of "(program)" */
  int *own_items;           /* by path */
  int *function_items;      /* by the log's function */
  SCT_ARRAY(struct sct_work_item) items;
  SCT_ARRAY(struct sct_stretch_class) classes;
  SCT_ARRAY(struct sct_piece) pieces;
  struct sct_candidate_work candidates[SCT_MOST_CANDIDATES];
  int clock_count;

  SCT_ARRAY(struct sct_link) links;
  SCT_ARRAY(struct sct_peer) peers;
  SCT_ARRAY(struct sct_circle) circles;
  struct sct_map index; /* by the kinds below */

  /* The walk. */
  struct sct_clocks clocks;
  int windows_begun, window, call;
  bool has_posted, is_walked;
  struct sct_link *missing; /* the first that the call still waits for */
  int buffered_class; /* sends up to this size class have proved not to wait for their receiver */
  double uncredited, recurring_wait;           /* see walk.c */
  double counted_seconds;                      /* weighted */
  struct sct_path_sums *paths;                 /* by path */
  double *unfollowed_at;                       /* by site */
  struct sct_traffic traffic[SCT_MOST_BLOCKS]; /* to this rank */
  int timeline_window;
  double timeline_begin;
  SCT_ARRAY(struct sct_arrow) arrows;

  _Alignas(struct sct_letter) char outgoing[SCT_LONGEST_LETTER];
};

enum { SCT_PEER_OF_WORLD_RANK, SCT_PEER_OF_RANK, SCT_CIRCLE_OF_KEY };

/* clocks.c */
void sct_send_letter(struct sct_replay *replay, int to, struct sct_letter letter,
                     const void *contents, size_t bytes);
size_t sct_clocks_bytes(const struct sct_replay *replay);
void sct_send_clocks(struct sct_replay *replay, int to, struct sct_letter letter,
                     const struct sct_clocks *clocks);
/* It has only the room that is used. To be freed. */
struct sct_clocks *sct_copy_clocks(const struct sct_replay *replay,
                                   const struct sct_clocks *clocks);
/* Takes the later of each. */
void sct_join_clocks(const struct sct_replay *replay, struct sct_clocks *into,
                     const struct sct_clocks *from);
/* What the link waited for has come. NULL if it never will. */
void sct_settle_link(struct sct_replay *replay, struct sct_link *link,
                     const struct sct_clocks *clocks);

/* windows.c */
void sct_offer_windows(struct sct_replay *replay);
void sct_intersect_windows(struct sct_replay *replay, const void *others);
void sct_place_calls(struct sct_replay *replay);
void sct_trim_window_edges(struct sct_replay *replay);
static inline bool sct_is_whole_run(const struct sct_replay *replay) {
  return replay->common.at[0].from <= 0 && replay->common.at[0].to >= replay->common.length;
}

/* stretches.c. A timer around calls of MPI may hold very different work, as "(program)" does. */
static inline bool sct_is_split_by_code(const struct sct_replay *replay, int path) {
  return path == replay->program ||
         ((size_t)path < replay->log->totals.count && replay->log->totals.at[path].in_calls > 0);
}
void sct_split_stretches(struct sct_replay *replay);
/* Adds each candidate's seconds in the stretch before a call, and what is usual there. */
void sct_work_before(const struct sct_replay *replay, int call, double *seconds, double *usual);
void sct_share_out_classes(struct sct_replay *replay);

/* candidates.c */
void sct_nominate(struct sct_replay *replay);
void sct_join_nominees(struct sct_replay *replay, const void *others);
void sct_count_candidates(struct sct_replay *replay);
void sct_add_work_totals(struct sct_replay *replay, const void *others);
void sct_allot_clocks(struct sct_replay *replay);

/* links.c. The first is -1 for a rank outside the replay. */
int sct_peer_of_world_rank(struct sct_replay *replay, int world_rank);
struct sct_peer *sct_peer_of(struct sct_replay *replay, int rank);
void sct_find_links(struct sct_replay *replay);

/* matching.c */
void sct_list_sends(struct sct_replay *replay);
void sct_take_sends(struct sct_replay *replay, int from, const void *sends, size_t bytes);
void sct_match_messages(struct sct_replay *replay);

/* collectives.c */
void sct_agree_on_turns(struct sct_replay *replay);
void sct_take_turns(struct sct_replay *replay, const struct sct_letter *letter);
void sct_enter_collective(struct sct_replay *replay, struct sct_link *link);
void sct_take_collective(struct sct_replay *replay, const struct sct_letter *letter);
void sct_free_gathering(struct sct_link *link);

/* traffic.c. `rank` is of the profile. */
void sct_tell_traffic(struct sct_replay *replay);
void sct_take_traffic(struct sct_replay *replay, const void *contents);
struct sct_traffic *sct_traffic_from(struct sct_replay *replay, int rank);
/* `waiting` is the rank's in the whole run, which the windows only share out. */
void sct_store_traffic(struct sct_replay *replay, double waiting);

/* walk.c */
void sct_begin_walk(struct sct_replay *replay);
void sct_take_clocks(struct sct_replay *replay, const struct sct_letter *letter, size_t bytes);
/* Tells how ready this rank is to give up what it waits for: the lower, the readier. */
double sct_obstacle(const struct sct_replay *replay);
void sct_remove_obstacle(struct sct_replay *replay, double obstacle);
void sct_reach_the_end(struct sct_replay *replay);
void sct_join_endings(struct sct_replay *replay, const void *others);
void sct_wait_for_the_end(struct sct_replay *replay);

/* results.c */
void sct_add_window_sums(struct sct_replay *replay, const void *others);
void sct_store_results(struct sct_replay *replay);

/* timeline.c */
void sct_choose_timeline(struct sct_replay *replay);
void sct_note_arrow(struct sct_replay *replay, const struct sct_clocks *from, bool awaited);
double sct_end_of_timeline(const struct sct_replay *replay);
void sct_store_timeline(struct sct_replay *replay);

#endif

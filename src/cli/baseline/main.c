/* The measuring helper that sct baseline becomes. Its arguments are the output file and the
 * memory limit in bytes. */
#include "base/diagnostics.h"
#include "base/machine.h"
#include "base/text.h"
#include "cli/baseline/survey.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Rank 0 and `last`, and for collectives those between them. */
struct stage {
  bool collective;
  int last;
};
typedef SCT_ARRAY(struct stage) stages;

static _Noreturn void give_up(const struct sct_survey *survey, const char *why) {
  if (survey->rank == 0) sct_say("%s", why);
  sct_model_end();
  exit(2);
}

static bool on_any_rank(int truth) {
  MPI_Allreduce(MPI_IN_PLACE, &truth, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
  return truth;
}

static void find_nodes(struct sct_survey *survey) {
  MPI_Comm node;
  int lowest = survey->rank, neighbours;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &neighbours);
  MPI_Bcast(&lowest, 1, MPI_INT, 0, node);
  MPI_Comm_free(&node);
  survey->crowded = on_any_rank(neighbours > sysconf(_SC_NPROCESSORS_ONLN));
  survey->node_of = sct_alloc((size_t)survey->ranks, sizeof(int));
  MPI_Allgather(&lowest, 1, MPI_INT, survey->node_of, 1, MPI_INT, MPI_COMM_WORLD);
}

static void find_hosts(struct sct_survey *survey) {
  char *own = sct_host_name();
  if (survey->rank == 0) *SCT_PUSH(survey->hosts) = sct_copy(own);
  for (int rank = 1; rank < survey->ranks; rank++) {
    if (survey->node_of[rank] != rank) continue;
    if (survey->rank == rank) MPI_Send(own, (int)strlen(own), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    if (survey->rank != 0) continue;
    char name[257] = "";
    MPI_Recv(name, sizeof name - 1, MPI_CHAR, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    *SCT_PUSH(survey->hosts) = sct_copy(name);
  }
  free(own);
}

static stages plan(const struct sct_survey *survey) {
  stages all = {0};
  int near = 1, far = 1, ranks = survey->ranks;
  while (near < ranks && survey->node_of[near] != 0) near++;
  while (far < ranks && survey->node_of[far] == 0) far++;
  if (near < ranks) *SCT_PUSH(all) = (struct stage){false, near};
  if (far < ranks) *SCT_PUSH(all) = (struct stage){false, far};
  for (int size = 2; size < ranks; size *= 2) *SCT_PUSH(all) = (struct stage){true, size - 1};
  *SCT_PUSH(all) = (struct stage){true, ranks - 1};
  return all;
}

static int count_nodes(const struct sct_survey *survey, const struct stage *stage) {
  if (!stage->collective) return survey->node_of[stage->last] == 0 ? 1 : 2;
  int nodes = 0;
  for (int rank = 0; rank <= stage->last; rank++) nodes += survey->node_of[rank] == rank;
  return nodes;
}

static int largest_message(struct sct_survey *survey, const struct sct_team *team,
                           const struct sct_probe *probe) {
  if (probe->payload == SCT_NO_PAYLOAD) return 0;
  if (probe->payload == SCT_ONE_WORD) return SCT_SMALLEST_MESSAGE;
  size_t largest = team->largest;
  while (probe->payload == SCT_BLOCK_PER_RANK && largest * (size_t)team->size > team->room)
    largest /= 2;
  survey->truncated |= largest < SCT_LARGEST_MESSAGE;
  return (int)largest;
}

static void run_probe(struct sct_survey *survey, const struct sct_team *team,
                      const struct sct_probe *probe) {
  int largest = largest_message(survey, team, probe);
  size_t first = survey->timings.count;
  if (probe->payload == SCT_NO_PAYLOAD) *SCT_PUSH(survey->timings) = sct_time_probe(team, probe, 0);
  for (int bytes = SCT_SMALLEST_MESSAGE; bytes <= largest; bytes *= 2)
    *SCT_PUSH(survey->timings) = sct_time_probe(team, probe, bytes);
  if (survey->rank != 0 || first == survey->timings.count) return;

  const struct sct_timing *small = &survey->timings.at[first];
  const struct sct_timing *large = &survey->timings.at[survey->timings.count - 1];
  if (small == large)
    sct_say("  %-28s %8s", probe->operation, sct_duration(small->best).text);
  else
    sct_say("  %-28s %8s for %d bytes, %8s for %s", probe->operation,
            sct_duration(small->best).text, small->bytes, sct_duration(large->best).text,
            sct_grouped(large->bytes).text);
}

static void run_probes(struct sct_survey *survey, const struct sct_team *team, bool collective) {
  for (const struct sct_probe *probe = sct_probes; probe->operation; probe++)
    if (probe->collective == collective && !probe->one_sided) run_probe(survey, team, probe);
  if (collective) return;
  if (!sct_one_sided_begin(team)) {
    if (survey->rank == 0) sct_say("  no one-sided operations: this MPI cannot make a window here");
    return;
  }
  for (const struct sct_probe *probe = sct_probes; probe->operation; probe++)
    if (probe->one_sided) run_probe(survey, team, probe);
  sct_one_sided_end();
}

/* Ranks that spin in a barrier would take cores and memory bandwidth from those that measure. */
static void sleep_until_all_are_done(void) {
  MPI_Request request;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done;) usleep(5000);
}

static void run_stage(struct sct_survey *survey, struct sct_team team, const stages *all,
                      const struct stage *stage) {
  int rank = survey->rank;
  bool member = stage->collective ? rank <= stage->last : rank == 0 || rank == stage->last;
  MPI_Comm_split(MPI_COMM_WORLD, member ? 0 : MPI_UNDEFINED, rank, &team.comm);
  if (member) {
    MPI_Comm_rank(team.comm, &team.rank);
    MPI_Comm_size(team.comm, &team.size);
    team.partner = stage->last;
    team.nodes = count_nodes(survey, stage);
    if (rank == 0)
      sct_say("step %td of %zu: %s %d ranks on %d node%s", stage - all->at + 1, all->count,
              stage->collective ? "collectives of" : "transfers between", team.size, team.nodes,
              team.nodes > 1 ? "s" : "");
    run_probes(survey, &team, stage->collective);
    MPI_Comm_free(&team.comm);
  }
  sleep_until_all_are_done();
}

/* Two buffers, and the model's own memory for one message, stay within the limit. */
static struct sct_team equip(const struct sct_survey *survey) {
  struct sct_team team = {.largest = SCT_LARGEST_MESSAGE};
  while (5 * team.largest > survey->memory) team.largest /= 2;
  team.room = (survey->memory - team.largest) / 2 / 64 * 64;
  if (team.room > team.largest * (size_t)survey->ranks)
    team.room = team.largest * (size_t)survey->ranks;
  if (on_any_rank(!sct_model_allocate(&team)))
    give_up(survey, "there is no room for the buffers; give a smaller --memory");
  /* Untouched pages would all be one page of zeros. These bytes are also plain doubles. */
  memset(team.send, 0x3f, team.room);
  memset(team.receive, 0x3f, team.room);
  return team;
}

static bool finish(struct sct_survey *survey, const char *path) {
  if (survey->truncated)
    sct_say("the largest messages were left out of some operations, to stay within --memory");
  if (survey->crowded)
    sct_say("warning: a node has more ranks than processors, so this is too noisy to trust");
  else if (sct_survey_is_noisy(survey))
    sct_say("warning: the machine is too noisy to trust: %s of the measurements were disturbed; "
            "measure again on idle nodes",
            sct_percent(sct_survey_noise(survey)).text);
  bool to_file = strcmp(path, "-") != 0;
  bool written = to_file ? sct_file_write(path, SCT_FILE_KEEP, sct_survey_write, survey)
                         : sct_stream_write(stdout, sct_survey_write, survey);
  if (!written) {
    sct_say("cannot write %s: %s", path, strerror(errno));
    if (to_file && sct_stream_write(stdout, sct_survey_write, survey))
      sct_say("the baseline is on standard output instead");
  } else if (to_file) {
    sct_say("wrote %s", path);
  }
  return written;
}

/* NULL, or why `path` cannot be written: better known before the measurements than after. */
static char *check_output(const char *path) {
  if (strcmp(path, "-") == 0) return NULL;
  struct stat status;
  bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
  int error = is_folder ? EISDIR : sct_file_can_write(path) ? 0 : errno;
  return error ? sct_format("cannot write %s: %s", path, strerror(error)) : NULL;
}

int main(int argc, char **argv) {
  static struct sct_survey survey;
  survey.memory = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;
  if (survey.memory < 1024) {
    sct_say("this program is a part of 'sct baseline'; run that instead");
    return 2;
  }
  sct_model_begin();
  MPI_Comm_rank(MPI_COMM_WORLD, &survey.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &survey.ranks);
  if (survey.ranks < 2)
    give_up(&survey, "a baseline needs 2 ranks or more, started by the launcher of the MPI that "
                     "sct was built with: mpirun -n 2 sct baseline");
  char *obstacle = survey.rank == 0 ? check_output(argv[1]) : NULL;
  if (on_any_rank(obstacle != NULL)) give_up(&survey, obstacle);

  find_nodes(&survey);
  find_hosts(&survey);
  struct sct_team team = equip(&survey);
  stages all = plan(&survey);
  SCT_EACH (stage, all) run_stage(&survey, team, &all, stage);
  free(all.at);
  bool written = survey.rank != 0 || finish(&survey, argv[1]);
  sct_model_end();
  return written ? 0 : 2;
}

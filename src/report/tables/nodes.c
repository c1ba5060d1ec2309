/* The whole program on each node, the busiest first. */
#include "report/source.h"

static const struct sct_column ranks = {"ranks", "Ranks", SCT_AS_CALLS, .help = "On the node."};
static const struct sct_column cpus = {"cpus", "CPUs", SCT_AS_CALLS,
                                       .help = "The threads of those ranks."};
static const struct sct_column seconds = {"time", "Time", SCT_IN_SECONDS,
                                          .help = "Of its longest rank."};
static const struct sct_column useful = {
    "useful", "Useful", SCT_IN_SECONDS,
    .help = "The time of its mean CPU outside MPI and the OpenMP runtime."};

static double useful_time(const struct sct_pop_inputs *inputs) {
  return inputs->cpus ? inputs->useful_sum / inputs->cpus : NAN;
}

static int order_busiest(const void *left, const void *right) {
  const struct sct_host *a = left, *b = right;
  int order = SCT_ORDER(fmax(0, useful_time(&b->pop_inputs)), fmax(0, useful_time(&a->pop_inputs)));
  if (!order) order = SCT_ORDER(b->time, a->time);
  return order ? order : SCT_ORDER(a->first_rank, b->first_rank);
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  const struct sct_profile *profile = source->profile;
  int program = sct_profile_program(profile);
  if (program < 0 || profile->hosts.count < 2) return;
  double usual = useful_time(&profile->paths.at[program].pop_inputs);
  SCT_ARRAY(struct sct_host) nodes = {0};
  SCT_EACH (host, profile->hosts) *SCT_PUSH(nodes) = *host;
  SCT_SORT(nodes, order_busiest);
  SCT_EACH (node, nodes) {
    sct_add_row(table, -1, node->name,
                sct_side_weight(source, fabs(useful_time(&node->pop_inputs) - usual)));
    sct_put(table, ranks, node->ranks);
    sct_put(table, cpus, node->pop_inputs.cpus ? (double)node->pop_inputs.cpus : NAN);
    sct_put(table, seconds, node->time);
    sct_put(table, useful, useful_time(&node->pop_inputs));
    sct_put_counts(table, profile,
                   (struct sct_counts){&node->values, &node->pop_inputs, node->time, NAN}, false);
  }
  free(nodes.at);
}

const struct sct_table_type sct_nodes_table = {"nodes", "Node", 0, fill};

/* Point-to-point calls that the replay follows, on 3 ranks. */
#include "mpi_script.h"

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, data[4];

static void send_after(int seconds, int to, int tag, MPI_Comm comm) {
  work(seconds);
  MPI_Send(&seconds, 1, MPI_INT, to, tag, comm);
}

static void receive(int from, int tag, MPI_Comm comm) {
  MPI_Recv(&data[3], 1, MPI_INT, from, tag, comm, IGNORE);
}

static MPI_Request post(int slot, int from, int tag) {
  MPI_Request request;
  MPI_Irecv(&data[slot], 1, MPI_INT, from, tag, WORLD, &request);
  return request;
}

/* Orders the ranks in real time, unseen by the wrappers. */
static void meet(void) { PMPI_Barrier(WORLD); }

static void blocking(void) {
  begin("a chain, whose last rank is late anyway");
  if (rank == 0) send_after(5, 1, 0, WORLD), expect(5);
  if (rank == 1) work(1), receive(0, 0, WORLD), expect(5), send_after(2, 2, 0, WORLD);
  if (rank == 2) work(9), receive(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD), expect(9);

  begin("Sendrecv, with MPI_PROC_NULL at the ends");
  int up = rank < 2 ? rank + 1 : MPI_PROC_NULL, down = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  work(10 * rank);
  MPI_Sendrecv(&rank, 1, MPI_INT, down, 1, data, 1, MPI_INT, up, 1, WORLD, IGNORE);
  expect(rank == 0 ? 10 : 20);
  MPI_Sendrecv_replace(data, 1, MPI_INT, down, 1, up, 1, WORLD, IGNORE);
  expect(20);
  MPI_Request nothing[2] = {post(0, MPI_PROC_NULL, 0)};
  MPI_Issend(data, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &nothing[1]);
  MPI_Waitall(2, nothing, MPI_STATUSES_IGNORE);
  MPI_Probe(MPI_PROC_NULL, 0, WORLD, IGNORE);
  expect(20);
}

static void complete_two(int how, MPI_Request requests[3]) {
  int flag = 0, index, indices[3], count = 0;
  for (int done = 0; done < 2; done += count) {
    if (how == 0) MPI_Waitall(3, requests, MPI_STATUSES_IGNORE), count = 2;
    if (how == 1) MPI_Testall(3, requests, &flag, MPI_STATUSES_IGNORE), count = 2 * flag;
    if (how == 2) MPI_Waitany(3, requests, &index, IGNORE), count = 1;
    if (how == 3) MPI_Testany(3, requests, &index, &flag, IGNORE), count = flag;
    if (how == 4) MPI_Waitsome(3, requests, &count, indices, MPI_STATUSES_IGNORE);
    if (how == 5) MPI_Testsome(3, requests, &count, indices, MPI_STATUSES_IGNORE);
    if (how == 6) MPI_Test(&requests[1 + done], &flag, IGNORE), count = flag;
    if (how == 7) MPI_Request_get_status(requests[1 + done], &flag, IGNORE), count = flag;
  }
}

static void every_completion(void) {
  for (int how = 0; how < 8; how++) {
    begin("every wait and test");
    if (rank > 0) send_after(3 * rank + how, 0, rank, WORLD);
    if (rank > 0) continue;
    MPI_Request requests[3] = {MPI_REQUEST_NULL, post(1, 1, 1), post(2, MPI_ANY_SOURCE, 2)};
    expect(0);
    complete_two(how, requests);
    expect(6 + how);
    check(data[1] == 3 + how && data[2] == 6 + how);
    int index;
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Waitany(3, requests, &index, IGNORE);
    check(index == MPI_UNDEFINED);
  }
}

static void order(void) {
  begin("a wildcard receive, then a specific one whose message depends on the first");
  if (rank == 0) {
    MPI_Request any = post(0, MPI_ANY_SOURCE, 7), specific = post(1, 1, 7);
    MPI_Wait(&any, IGNORE), expect(4);
    send_after(1, 1, 8, WORLD);
    MPI_Wait(&specific, IGNORE), expect(7);
  }
  if (rank == 1) send_after(4, 0, 7, WORLD), receive(0, 8, WORLD), send_after(2, 0, 7, WORLD);

  begin("receives that complete out of order");
  if (rank == 0) {
    MPI_Request first = post(0, 1, 7), second = post(1, 1, 7);
    receive(1, 9, WORLD), expect(1);
    MPI_Wait(&second, IGNORE), expect(6);
    work(1);
    MPI_Wait(&first, IGNORE), expect(7);
  }
  if (rank == 1) send_after(1, 0, 9, WORLD), send_after(2, 0, 7, WORLD), send_after(3, 0, 7, WORLD);
}

static void probes(void) {
  begin("probes");
  for (int i = 0; i < 4 && rank == 1; i++) send_after(2, 0, 3, WORLD);
  if (rank > 0) return;
  int flag = 0;
  MPI_Message message;
  MPI_Request request;
  MPI_Probe(MPI_ANY_SOURCE, 3, WORLD, IGNORE), expect(2);
  receive(1, 3, WORLD), expect(2);
  while (!flag) MPI_Iprobe(1, MPI_ANY_TAG, WORLD, &flag, IGNORE);
  expect(4), receive(1, 3, WORLD);
  MPI_Mprobe(1, 3, WORLD, &message, IGNORE);
  MPI_Mrecv(data, 1, MPI_INT, &message, IGNORE), expect(6);
  for (flag = 0; !flag;) MPI_Improbe(1, 3, WORLD, &flag, &message, IGNORE);
  MPI_Imrecv(data, 1, MPI_INT, &message, &request);
  MPI_Wait(&request, IGNORE), expect(8);
}

static void persistent(void) {
  static char buffer[1 << 20], large[1 << 17];
  begin("persistent requests, whose handles Open MPI replaces when they are buffered");
  if (rank == 2) return;
  MPI_Request requests[2];
  MPI_Buffer_attach(buffer, sizeof buffer);
  if (rank == 0) MPI_Recv_init(large, sizeof large, MPI_CHAR, MPI_ANY_SOURCE, 4, WORLD, requests);
  if (rank == 1) MPI_Bsend_init(large, sizeof large, MPI_CHAR, 0, 4, WORLD, requests);
  MPI_Send_init(data, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[1]);
  for (int round = 1; round <= 4; round++) {
    work(3 * rank);
    if (round % 2) MPI_Startall(2, requests);
    if (round % 2 == 0) MPI_Start(requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE), expect(3 * round);
    MPI_Wait(requests, IGNORE), expect(3 * round);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  void *detached;
  MPI_Buffer_detach(&detached, data);
}

static void cancel_and_free(void) {
  begin("cancelled and freed requests");
  MPI_Request cancelled, freed, forgotten;
  if (rank == 0) {
    cancelled = post(0, 1, 5), forgotten = post(0, 1, 5), freed = post(1, 1, 5);
    MPI_Cancel(&cancelled);
    MPI_Cancel(&forgotten);
    MPI_Request_free(&forgotten);
    MPI_Request_free(&freed);
  }
  meet();
  if (rank == 0) {
    MPI_Status status;
    receive(1, 5, WORLD), expect(5);
    MPI_Wait(&cancelled, &status);
    MPI_Test_cancelled(&status, data), check(data[0]), expect(5);
  }
  if (rank == 1) {
    work(2);
    MPI_Isend(&rank, 1, MPI_INT, 0, 5, WORLD, &freed);
    MPI_Request_free(&freed);
    send_after(3, 0, 5, WORLD);
  }
}

/* Enough that their handles collide in any small table. */
static void many_cancels_and_wildcards(void) {
  enum { HANDLES = 200 };
  MPI_Request requests[HANDLES];
  MPI_Comm comms[HANDLES];
  for (int i = 0; i < HANDLES; i++) MPI_Comm_dup(WORLD, &comms[i]);
  begin("a message after many cancelled receives and wildcards");
  for (int i = 0; i < HANDLES && rank == 0; i++)
    MPI_Irecv(data, 1, MPI_INT, 1, 77, WORLD, &requests[i]);
  for (int i = 0; i < HANDLES && rank == 0; i++) MPI_Cancel(&requests[i]);
  if (rank == 0) MPI_Waitall(HANDLES, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < HANDLES; i++) {
    if (rank == 1) MPI_Send(data, 1, MPI_INT, 0, 5, comms[i]);
    if (rank != 0) continue;
    MPI_Irecv(data, 1, MPI_INT, MPI_ANY_SOURCE, 5, comms[i], requests);
    MPI_Wait(requests, IGNORE);
  }
  if (rank == 1) send_after(3, 0, 5, WORLD);
  if (rank == 0) receive(1, 5, WORLD), expect(3);
  for (int i = 0; i < HANDLES; i++) MPI_Comm_free(&comms[i]);
}

static void synchronous(void) {
  for (int how = 0; how < 3; how++) {
    begin("a synchronous send to a late receiver");
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0) {
      work(2);
      if (how == 0) MPI_Ssend(data, 1, MPI_INT, 1, 6, WORLD);
      if (how == 1) MPI_Issend(data, 1, MPI_INT, 1, 6, WORLD, &request);
      if (how == 2) MPI_Ssend_init(data, 1, MPI_INT, 1, 6, WORLD, &request), MPI_Start(&request);
      MPI_Wait(&request, IGNORE);
      if (how == 2) MPI_Request_free(&request);
      work(3), receive(1, 6, WORLD), expect(11);
    }
    if (rank == 1) work(8), receive(0, 6, WORLD), send_after(0, 0, 6, WORLD);
  }

  begin("a synchronous send whose receive completes only after the sender has gone on");
  MPI_Request early;
  if (rank == 1) work(4), early = post(0, 0, 6), work(1);
  meet();
  if (rank == 0) MPI_Ssend(data, 1, MPI_INT, 1, 6, WORLD), work(7);
  meet();
  if (rank == 1) MPI_Wait(&early, IGNORE), send_after(0, 0, 6, WORLD);
  if (rank == 0) receive(1, 6, WORLD), expect(11);
}

/* Messages with one tag on two communicators, received in the other order than they were sent. */
static void cross(MPI_Comm first, MPI_Comm second, int to, int from) {
  MPI_Request request;
  if (rank == 2) {
    work(1), MPI_Isend(data, 1, MPI_INT, to, 0, first, &request);
    send_after(4, to, 0, second), MPI_Wait(&request, IGNORE);
  }
  if (rank == 0) receive(from, 0, second), expect(5), receive(from, 0, first);
}

static void communicators(void) {
  MPI_Comm even, copy, inter, other_inter, late;
  MPI_Comm_split(WORLD, rank % 2, -rank, &even);
  MPI_Comm_dup(even, &copy);
  begin("a split communicator and its duplicate");
  cross(even, copy, 1, 0);

  MPI_Request request;
  MPI_Comm_idup(even, &late, &request);
  MPI_Wait(&request, IGNORE);
  begin("a nonblocking duplicate");
  cross(even, late, 1, 0);

  MPI_Comm_free(&even);
  MPI_Comm_split(WORLD, rank == 2, rank, &even);
  MPI_Intercomm_create(even, 0, WORLD, rank == 2 ? 0 : 2, 99, &inter);
  MPI_Intercomm_create(even, 0, WORLD, rank == 2 ? 0 : 2, 99, &other_inter);
  begin("intercommunicators");
  cross(inter, other_inter, 0, 0);

  begin("a communicator that is freed while a receive is pending");
  if (rank == 1) MPI_Irecv(data, 1, MPI_INT, 0, 0, inter, &request);
  if (rank == 2) send_after(6, 1, 0, inter);
  MPI_Comm_free(&inter);
  if (rank == 1) MPI_Wait(&request, IGNORE), expect(6);
}

static void many(void) {
  enum { MANY = 3000 };
  static MPI_Request requests[MANY];
  begin("many sends while the receiver is not listening");
  for (int i = 0; i < MANY && rank == 1; i++)
    work(1), MPI_Isend(&rank, 1, MPI_INT, 0, i % 100, WORLD, &requests[i]);
  meet();
  for (int i = 0; i < MANY && rank == 0; i++) receive(1, i % 100, WORLD), expect(i + 1);
  if (rank == 1) MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
}

/* Each message holds its sender's clock, so the receiver knows what its own must be. */
static void shuffled(void) {
  enum { ROUNDS = 20, MESSAGES = 40 };
  int size, now = 0;
  unsigned common = 1, own = rank;
  MPI_Comm comms[3] = {WORLD};
  MPI_Comm_size(WORLD, &size);
  MPI_Comm_dup(WORLD, &comms[1]);
  MPI_Comm_dup(comms[1], &comms[2]);
  begin("random messages that complete in random order");
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Request sends[MESSAGES], receives[MESSAGES];
    int sent[MESSAGES], got[MESSAGES], pending[MESSAGES], sending = 0, receiving = 0;
    for (int i = 0; i < MESSAGES; i++) {
      int from = rand_r(&common) % size, to = rand_r(&common) % size, tag = rand_r(&common) % 2;
      MPI_Comm comm = comms[rand_r(&common) % 3];
      int seconds = rand_r(&own) % (2 + 9 * ((round + rank) % 3));
      work(seconds), now += seconds, sent[i] = now;
      if (rank == from) MPI_Isend(&sent[i], 1, MPI_INT, to, tag, comm, &sends[sending++]);
      if (rank == to) MPI_Irecv(&got[i], 1, MPI_INT, from, tag, comm, &receives[i]);
      if (rank == to) pending[receiving++] = i;
    }
    while (receiving) {
      int *pick = &pending[rand_r(&own) % receiving];
      MPI_Wait(&receives[*pick], IGNORE);
      expect(now = got[*pick] > now ? got[*pick] : now);
      *pick = pending[--receiving];
    }
    MPI_Waitall(sending, sends, MPI_STATUSES_IGNORE);
  }
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  blocking(), every_completion(), order(), probes(), persistent(), cancel_and_free();
  synchronous(), communicators(), many(), many_cancels_and_wildcards(), shuffled();
  script_report();
  return MPI_Finalize();
}

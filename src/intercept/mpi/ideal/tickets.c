/* A synchronous send waits for its receiver, on an ideal network too. The receiver answers with the
 * clock at which it posted the receive, but may do so only much later, even after it has heard from
 * the sender again. So the sender waits just briefly, and corrects its clock if the answer is late.
 */
#include "intercept/mpi/ideal/internal.h"

#include <stdlib.h>

/* Of the time that the call has blocked. That much is worth spending to book the rest rightly. */
static const double BRIEFLY = 0.05;

struct sct_ticket {
  struct sct_entry entry;
  bool answered, complete;
  double posted;      /* the answer */
  double useful_time; /* at completion */
  uint64_t call;      /* that completed it */
};

static struct sct_table tickets;
static uint64_t issued, call;
static double call_began;
static size_t overdue, overdue_in_call; /* complete, and not yet answered */

struct sct_ticket *sct_ticket_new(uint64_t *number) {
  struct sct_ticket *ticket = sct_ideal_alloc(sizeof *ticket);
  if (!ticket) return NULL;
  *ticket = (struct sct_ticket){0};
  *number = ++issued;
  sct_table_add(&tickets, &ticket->entry, *number, 0);
  return ticket;
}

void sct_ticket_drop(struct sct_ticket *ticket) {
  sct_table_remove(&tickets, &ticket->entry);
  free(ticket);
}

static void settle(struct sct_ticket *ticket) {
  sct_catch_up(ticket->posted + sct_useful_time() - ticket->useful_time);
  sct_ticket_drop(ticket);
}

void sct_ticket_answer(uint64_t number, double clock) {
  struct sct_ticket *ticket = sct_table_find(&tickets, number, 0);
  if (!ticket) return;
  ticket->answered = true;
  ticket->posted = clock;
  if (!ticket->complete) return;
  overdue--;
  overdue_in_call -= ticket->call == call;
  settle(ticket);
}

void sct_ticket_complete(struct sct_ticket *ticket) {
  ticket->complete = true;
  ticket->useful_time = sct_useful_time();
  ticket->call = call;
  if (ticket->answered) {
    settle(ticket);
  } else {
    overdue++;
    overdue_in_call++;
  }
}

bool sct_tickets_overdue(void) { return overdue; }

void sct_tickets_begin_call(void) {
  call++;
  overdue_in_call = 0;
  if (tickets.count) call_began = PMPI_Wtime();
}

void sct_tickets_end_call(void) {
  if (!overdue_in_call) return;
  double now = PMPI_Wtime(), deadline = now + BRIEFLY * (now - call_began);
  while (overdue_in_call && (sct_read_note() || PMPI_Wtime() < deadline)) continue;
}

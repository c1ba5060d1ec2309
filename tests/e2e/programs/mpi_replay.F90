! The replay through a Fortran binding, on 2 ranks, with the clock of mpi_script.c.
program ideal
  use, intrinsic :: iso_c_binding
#include "mpi_binding.h"
  interface
    subroutine script_report() bind(c)
    end subroutine
    subroutine begin(name) bind(c)
      import
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
    subroutine work(seconds) bind(c)
      import
      integer(c_int), value, intent(in) :: seconds
    end subroutine
    subroutine expect(seconds) bind(c)
      import
      integer(c_int), value, intent(in) :: seconds
    end subroutine
  end interface
  integer :: rank, way, provided
  integer, asynchronous :: a(1) = 0, b(1) = 0

  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided ERR)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank ERR)
  call blocking()
  do way = 0, 7
    call completion(way, persistent=.false.)
    call completion(way, persistent=.true.)
  end do
  call cancelled_and_synchronous()
  call collectives()
  call script_report()
  call MPI_Finalize(ONLY_ERR)

contains

  subroutine send_after(seconds, tag)
    integer, intent(in) :: seconds, tag
    call work(seconds)
    call MPI_Send(a, 1, MPI_INTEGER, 1 - rank, tag, MPI_COMM_WORLD ERR)
  end subroutine

  subroutine receive()
    call MPI_Recv(b, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE ERR)
  end subroutine

  subroutine blocking()
    STATUS(status)
    HANDLE(MPI_Message) :: message
    call begin('blocking'//c_null_char)
    if (rank == 1) then
      call send_after(2, 5)
      call send_after(2, 6)
      call send_after(2, 7)
      return
    end if
    call receive()
    call expect(2)
    call MPI_Probe(MPI_ANY_SOURCE, 6, MPI_COMM_WORLD, status ERR)
    call expect(4)
    call MPI_Recv(b, 1, MPI_INTEGER, SOURCE_OF(status), 6, MPI_COMM_WORLD, status ERR)
    call MPI_Mprobe(1, MPI_ANY_TAG, MPI_COMM_WORLD, message, MPI_STATUS_IGNORE ERR)
    call MPI_Mrecv(b, 1, MPI_INTEGER, message, MPI_STATUS_IGNORE ERR)
    call expect(6)
  end subroutine

  subroutine completion(how, persistent)
    integer, intent(in) :: how
    logical, intent(in) :: persistent
    HANDLE(MPI_Request) :: requests(2)
    integer :: done, count, indices(2)
    logical :: flag
    call begin('completion '//achar(iachar('0') + how)//c_null_char)
    if (rank == 1) then
      call send_after(3, 1 + mod(how, 2))
      call send_after(4, 2 - mod(how, 2))
      return
    end if
    if (persistent) then
      call MPI_Recv_init(a, 1, MPI_INTEGER, 1, 1, MPI_COMM_WORLD, requests(1) ERR)
      call MPI_Recv_init(b, 1, MPI_INTEGER, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, requests(2) ERR)
      call MPI_Startall(2, requests ERR)
    else
      call MPI_Irecv(a, 1, MPI_INTEGER, 1, 1, MPI_COMM_WORLD, requests(1) ERR)
      call MPI_Irecv(b, 1, MPI_INTEGER, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, requests(2) ERR)
    end if
    done = 0
    do while (done < 2)
      flag = .true.
      count = merge(2, 1, how < 2)
      if (how == 0) call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE ERR)
      if (how == 1) call MPI_Testall(2, requests, flag, MPI_STATUSES_IGNORE ERR)
      if (how == 2) call MPI_Waitany(2, requests, indices(1), MPI_STATUS_IGNORE ERR)
      if (how == 3) call MPI_Testany(2, requests, indices(1), flag, MPI_STATUS_IGNORE ERR)
      if (how == 4) call MPI_Waitsome(2, requests, count, indices, MPI_STATUSES_IGNORE ERR)
      if (how == 5) call MPI_Testsome(2, requests, count, indices, MPI_STATUSES_IGNORE ERR)
      if (how == 6) call MPI_Wait(requests(done + 1), MPI_STATUS_IGNORE ERR)
      if (how == 7) call MPI_Test(requests(done + 1), flag, MPI_STATUS_IGNORE ERR)
      if (flag) done = done + count
    end do
    call expect(7)
    if (persistent) call MPI_Request_free(requests(1) ERR)
    if (persistent) call MPI_Request_free(requests(2) ERR)
  end subroutine

  subroutine cancelled_and_synchronous()
    HANDLE(MPI_Request) :: request
    call MPI_Irecv(b, 1, MPI_INTEGER, 1 - rank, 9, MPI_COMM_WORLD, request ERR)
    call MPI_Cancel(request ERR)
    call MPI_Wait(request, MPI_STATUS_IGNORE ERR)
    call begin('synchronous'//c_null_char)
    if (rank == 0) then
      call MPI_Ssend(a, 1, MPI_INTEGER, 1, 9, MPI_COMM_WORLD ERR)
      call work(3)
      call receive()
      call expect(11)
    else
      call work(8)
      call receive()
      call send_after(0, 9)
    end if
  end subroutine

  subroutine collectives()
    HANDLE(MPI_Request) :: request
    HANDLE(MPI_Comm) :: reversed
    call begin('collectives'//c_null_char)
    call work(2 * rank)
    call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed ERR)
    call expect(2)
    call work(3 * rank)
    call MPI_Bcast(a, 1, MPI_INTEGER, 1, reversed ERR)
    call expect(2 + 3 * rank)
    call MPI_Iallreduce(a, b, 1, MPI_INTEGER, MPI_SUM, reversed, request ERR)
    call MPI_Wait(request, MPI_STATUS_IGNORE ERR)
    call expect(5)
    call MPI_Comm_free(reversed ERR)
  end subroutine

end program

# Open MPI's OpenSHMEM lies beside its MPI, and brings that up, so the PEs can report through MPI.
AC_DEFUN([SCT_SHMEM], [
  SCT_OPTIONAL([shmem], [OpenSHMEM wrappers and baselines, which need Open MPI's liboshmem], [
    AC_MSG_CHECKING([for Open MPI's OpenSHMEM 1.4])
    AS_IF([test "$MPI_NAME" = "Open MPI"],
      [SCT_TRY_LIBRARY([$MPI_CFLAGS], [-loshmem $MPI_LIBS], [pshmem.h], [pshmem_sync_all();],
        [have_shmem=yes])])
    AC_MSG_RESULT([$have_shmem])])
])

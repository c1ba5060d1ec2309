# SCT_TRY_CUDA(root)
# Sets have_cuda, CUPTI_CFLAGS and sct_cupti_folder if the toolkit at root has a CUPTI that will do.
AC_DEFUN([SCT_TRY_CUDA], [
  CUPTI_CFLAGS= sct_cupti_folder=
  for sct_part in $1/extras/CUPTI $1 $1/targets/*; do
    test ! -f "$sct_part/include/cupti.h" && test ! -f "$sct_part/include/cuda.h" ||
      test "$sct_part" = /usr || CUPTI_CFLAGS="$CUPTI_CFLAGS -isystem $sct_part/include"
    for sct_file in "$sct_part"/lib64/libcupti.so* "$sct_part"/lib/libcupti.so*; do
      test ! -f "$sct_file" || : "${sct_cupti_folder:=${sct_file%/*}}"
    done
  done
  AS_IF([test -n "$CUPTI_CFLAGS" || test $1 = /usr],
    [SCT_TRY_LIBRARY([$CUPTI_CFLAGS], [], [cupti.h],
      [return !sizeof &cuptiActivityRegisterTimestampCallback;], [have_cuda=yes])])
])

# SCT_NEWEST_CUPTI(Record)
# Names the newest version of a record's struct, against which libsct-cuda checks what it reads.
AC_DEFUN([SCT_NEWEST_CUPTI], [
  sct_number=`sed -n 's/^} *CUpti_Activity$1\([[0-9]]*\);.*/\1/p' conftest.cupti | sort -n | tail -n 1`
  AC_DEFINE_UNQUOTED(m4_toupper([SCT_NEWEST_CUPTI_$1]), [CUpti_Activity$1$sct_number],
    [The newest struct for this record of CUPTI.])
])

AC_DEFUN([SCT_CUDA], [
  AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@],
    [GPU time, with the CUPTI of the CUDA toolkit in DIR (default: if found)])])
  AC_ARG_VAR([CUDA_HOME], [where the CUDA toolkit is])
  AC_MSG_CHECKING([for CUPTI])
  have_cuda=no
  AS_CASE([$enable_shared:$with_cuda],
    [no:*|*:no], [sct_roots=],
    [*:|*:yes], [
      sct_nvcc=`command -v nvcc`
      sct_roots="$CUDA_HOME ${sct_nvcc%/bin/nvcc} /usr/local/cuda $CONDA_PREFIX /usr"],
    [sct_roots=`cd "$with_cuda" 2>/dev/null && pwd`])
  for sct_root in $sct_roots; do
    SCT_TRY_CUDA(["$sct_root"])
    test "$have_cuda" = no || break
  done
  AS_IF([test "$have_cuda" = yes], [
    AC_MSG_RESULT([$sct_root])
    printf '%s\n' '@%:@include <cupti.h>' 'sct_version CUDA_VERSION' >conftest.c
    $CC -E -P $CPPFLAGS $CUPTI_CFLAGS conftest.c >conftest.cupti
    m4_foreach_w([sct_record], [Kernel Memcpy MemcpyPtoP Memset], [SCT_NEWEST_CUPTI(sct_record)])
    # Before CUDA 12, the soname had the minor version too.
    sct_version=`sed -n 's/^sct_version *//p' conftest.cupti`
    sct_cupti_soname=libcupti.so.$((sct_version / 1000))
    test "$sct_version" -ge 12000 || sct_cupti_soname=$sct_cupti_soname.$((sct_version % 1000 / 10))
    rm -f conftest.c conftest.cupti
    AC_DEFINE_UNQUOTED([SCT_CUPTI_SONAME], ["$sct_cupti_soname"], [The CUPTI that libsct-cuda loads.])
    AC_DEFINE_UNQUOTED([SCT_CUPTI_FOLDER], ["${sct_cupti_folder:-$sct_root/lib}"],
      [Where that is, if the loader does not find it.])], [
    AC_MSG_RESULT([no])
    CUPTI_CFLAGS=
    AS_CASE([$with_cuda], [""|no], [],
      [AC_MSG_ERROR([--with-cuda needs shared libraries, and cupti.h of CUDA 11.6 or later. See config.log.])])])
  AM_CONDITIONAL([WITH_CUDA], [test "$have_cuda" = yes])
  AC_SUBST([have_cuda])
  AC_SUBST([CUPTI_CFLAGS])
])

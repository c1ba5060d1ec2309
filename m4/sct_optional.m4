# SCT_OPTIONAL(name, description, probe)
# Adds --enable-name. The probe sets have_name=yes if the part can be built. A part is on when it
# is found, and missing it is an error only if it was asked for. Defines the conditional WITH_NAME.
AC_DEFUN([SCT_OPTIONAL], [
  AC_ARG_ENABLE([$1], [AS_HELP_STRING([--enable-$1], [$2 (default: if found)])])
  have_$1=no
  AS_IF([test "$enable_$1" != no], [$3])
  AS_IF([test "$enable_$1:$have_$1" = yes:no],
    [AC_MSG_ERROR([--enable-$1 was given, but this cannot be built: $2. See config.log.])])
  AM_CONDITIONAL(m4_toupper([WITH_$1]), [test "$have_$1" = yes])
  AC_SUBST([have_$1])
])

# SCT_DEFINE_FLAG(NAME, test, description)
# Defines NAME as 0 or 1, so that C code can use it in a plain expression.
AC_DEFUN([SCT_DEFINE_FLAG], [
  AS_IF([$2], [sct_flag=1], [sct_flag=0])
  AC_DEFINE_UNQUOTED([$1], [$sct_flag], [$3])
])

# SCT_TRY_LIBRARY(cflags, libs, header, statement, if-found, if-not)
AC_DEFUN([SCT_TRY_LIBRARY], [
  sct_saved_CPPFLAGS=$CPPFLAGS sct_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $1" LIBS="$2 $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$3>]], [[$4]])], [sct_found=yes], [sct_found=no])
  CPPFLAGS=$sct_saved_CPPFLAGS LIBS=$sct_saved_LIBS
  AS_IF([test $sct_found = yes], [$5], [$6])
])

# SCT_LIBRARY(name, NAME, header, statement)
# Looks under --with-libname-prefix if given; else takes NAME_CFLAGS and NAME_LIBS, or the
# compiler's own paths, or what pkg-config says.
AC_DEFUN([SCT_LIBRARY], [
  AC_ARG_WITH([lib$1-prefix], [AS_HELP_STRING([--with-lib$1-prefix=DIR], [find $2 under DIR])])
  AC_ARG_VAR([$2_CFLAGS], [compiler flags for $2])
  AC_ARG_VAR([$2_LIBS], [linker flags for $2])
  AC_MSG_CHECKING([for $2])
  AS_CASE([$with_lib$1_prefix],
    [""|yes|no], [
      sct_given=$$2_CFLAGS$$2_LIBS
      : "${$2_LIBS:=-l$1}"],
    [
      sct_given=yes
      sct_libdir=$with_lib$1_prefix/lib
      test -d "$sct_libdir" || sct_libdir=${sct_libdir}64
      AS_IF([test ! -f "$with_lib$1_prefix/include/$3"],
        [AC_MSG_ERROR([--with-lib$1-prefix: there is no $with_lib$1_prefix/include/$3])])
      $2_CFLAGS=-I$with_lib$1_prefix/include
      $2_LIBS="-L$sct_libdir -l$1"
      test "$enable_rpath" = no || $2_LIBS="$$2_LIBS -Wl,-rpath,$sct_libdir"])
  SCT_TRY_LIBRARY([$$2_CFLAGS], [$$2_LIBS], [$3], [$4], [have_$1=yes])
  AS_IF([test "$have_$1$sct_given" = no && test -n "$PKG_CONFIG" && $PKG_CONFIG --exists $1], [
    $2_CFLAGS=`$PKG_CONFIG --cflags $1` $2_LIBS=`$PKG_CONFIG --libs $1`
    SCT_TRY_LIBRARY([$$2_CFLAGS], [$$2_LIBS], [$3], [$4], [have_$1=yes])])
  AC_MSG_RESULT([$have_$1])
])

# ICON names HDF5 in LIBS, which goes into every link. Only some of ours may have HDF5.
AC_DEFUN([SCT_HDF5_OUT_OF_LIBS], [
  sct_hdf5_words= sct_other_words=
  for sct_word in $LIBS; do
    AS_CASE([$sct_word],
      [-lhdf5*|*/libhdf5*.a|*/libhdf5*.so*], [sct_hdf5_words="$sct_hdf5_words $sct_word"],
      [sct_other_words="$sct_other_words $sct_word"])
  done
  LIBS=$sct_other_words
  : "${HDF5_LIBS:=$sct_hdf5_words}"
])

AC_DEFUN([SCT_HDF5], [
  SCT_OPTIONAL([hdf5], [HDF5 files], [
    SCT_HDF5_OUT_OF_LIBS
    SCT_LIBRARY([hdf5], [HDF5], [hdf5.h], [H5open();])
    AS_IF([test "$have_hdf5:$have_mpi" = no:yes], [
      AC_MSG_CHECKING([for a parallel HDF5, whose header needs MPI's])
      HDF5_CFLAGS="$HDF5_CFLAGS $MPI_CFLAGS" HDF5_LIBS="$HDF5_LIBS $MPI_LIBS"
      SCT_TRY_LIBRARY([$HDF5_CFLAGS], [$HDF5_LIBS], [hdf5.h], [H5open();], [have_hdf5=yes])
      AC_MSG_RESULT([$have_hdf5])])])
  test "$have_hdf5" = yes || HDF5_CFLAGS= HDF5_LIBS=
  AM_CONDITIONAL([WITH_HDF5_HELPER], [test "$have_hdf5:$enable_shared" = yes:yes])
  AM_CONDITIONAL([WITH_OWN_ARCHIVE], [test "$have_hdf5:$enable_shared:$enable_static" = yes:yes:yes])
])

# libsct itself is compiled without OpenMP, and serves OpenMP programs in every configuration.
AC_DEFUN([SCT_OPENMP], [
  SCT_OPTIONAL([openmp], [the OpenMP examples and tests], [AX_OPENMP([have_openmp=yes], [:])])
  AC_SUBST([OPENMP_CFLAGS])
  dnl ICON asks config.status for this, and puts it on its link line.
  AC_SUBST([OPENMP_FC_C_FLAGS], [])
])

AC_DEFUN([SCT_PACKAGING], [
  AC_ARG_ENABLE([fakelib], [AS_HELP_STRING([--enable-fakelib],
    [also install, under PREFIX_nosct, a libsct that does nothing])])
  AS_IF([test "$enable_fakelib" = yes], [have_fakelib=yes], [have_fakelib=no])
  AM_CONDITIONAL([WITH_FAKELIB], [test "$have_fakelib" = yes])
  AC_SUBST([have_fakelib])
  AC_SUBST([enable_shared])

  dnl Whoever links libsct.a must find the libraries that we found through LDFLAGS.
  AC_SUBST([LIBRARY_FOLDERS], [])
  for sct_word in $LDFLAGS; do
    AS_CASE([$sct_word], [-L*|-Wl,-rpath[[,=]]*], [LIBRARY_FOLDERS="$LIBRARY_FOLDERS $sct_word"])
  done

  AC_ARG_VAR([TEST_EMULATOR], [the command that runs cross-compiled tests, such as qemu-aarch64])

  AC_CONFIG_FILES([src/api/sct.pc src/intercept/sct-intercept.pc src/api/nosct/sct.pc
    build-aux/cmake/sct-config.cmake build-aux/cmake/sct-config-version.cmake])
])

# SCT_LACKS(what)
AC_DEFUN([SCT_LACKS], [
  AC_MSG_ERROR([$CC lacks $1, which libsct needs. Set CC to GCC or Clang: programs that use libsct can keep their compiler. See config.log.])
])

# SCT_TRY_C(what, declarations, statements, if-not)
AC_DEFUN([SCT_TRY_C], [
  AC_MSG_CHECKING([for $1])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[$2]], [[$3]])], [AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    m4_default([$4], [SCT_LACKS([$1])])])
])

# A compiler may pass over an attribute that it does not know. One that heeds this attribute calls
# the function, which nothing defines, so the program compiles and does not link.
AC_DEFUN([SCT_CLEANUP_ATTRIBUTE], [
  AC_MSG_CHECKING([for the cleanup attribute])
  sct_found=no
  AC_LANG_CONFTEST([AC_LANG_PROGRAM([[void sct_undefined(int *);]],
    [[__attribute__((cleanup(sct_undefined))) int guarded = 0; (void)guarded;]])])
  AC_COMPILE_IFELSE([], [AC_LINK_IFELSE([], [], [sct_found=yes])])
  rm -f conftest.$ac_ext
  AC_MSG_RESULT([$sct_found])
  AS_IF([test $sct_found = no], [SCT_LACKS([the cleanup attribute])])
])

AC_DEFUN([SCT_TRY_ATOMIC_DOUBLE], [
  SCT_TRY_C([$1], [#include <stdatomic.h>
    _Atomic double shared;], [double old = atomic_load(&shared);
    return !atomic_compare_exchange_strong(&shared, &old, 1.0);], [$2])
])

# What libsct uses beyond the C11 that every compiler has.
AC_DEFUN([SCT_C_EXTENSIONS], [
  sct_saved_CFLAGS=$CFLAGS CFLAGS="$SCT_CFLAGS -w $CFLAGS"
  SCT_TRY_C([statement expressions and __typeof__], [],
    [return __extension__({ __typeof__(1) zero = 0; zero; });])
  SCT_CLEANUP_ATTRIBUTE
  SCT_TRY_ATOMIC_DOUBLE([_Atomic double], [
    LIBS="$LIBS -latomic"
    SCT_TRY_ATOMIC_DOUBLE([_Atomic double (also with -latomic)])])
  AS_IF([test "$host_cpu" = x86_64], [
    SCT_TRY_C([__builtin_ia32_rdtsc and cpuid.h], [#include <cpuid.h>],
      [unsigned a, b, c, d;
       __builtin_ia32_lfence();
       return __get_cpuid(0, &a, &b, &c, &d) && __builtin_ia32_rdtsc();],
      [SCT_CFLAGS="$SCT_CFLAGS -DSCT_WITHOUT_X86_BUILTINS"])])
  CFLAGS=$sct_saved_CFLAGS
])

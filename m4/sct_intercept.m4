# libsct-intercept is preloaded or interposed, so it exists only as a shared library.
AC_DEFUN([SCT_INTERCEPT], [
  SCT_OPTIONAL([intercept], [libsct-intercept, which needs shared libraries],
    [have_intercept=$enable_shared])
])

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = src/api/sct.pc
if WITH_INTERCEPT
pkgconfig_DATA += src/intercept/sct-intercept.pc
endif

cmakedir = $(libdir)/cmake/sct
cmake_DATA = build-aux/cmake/sct-config.cmake build-aux/cmake/sct-config-version.cmake

doc_DATA = LICENSE $(srcdir)/doc/*.md doc/report.png
dist_man_MANS = doc/man/sct.3 doc/man/sct-environment.7

if WITH_CLI
dist_man_MANS += doc/man/sct.1

# bash-completion loads the file that has the command's name.
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/bash-completion/sct
endif

installcheck-local:
	@test -n '$(PYTHON)' || { echo 'make installcheck needs python3' >&2; exit 1; }
	@$(AM_TESTS_ENVIRONMENT) \
	  $(PYTHON) $(srcdir)/tests/e2e/installation.py bindir='$(bindir)' libdir='$(libdir)' \
	    datadir='$(datadir)' docdir='$(docdir)' mandir='$(mandir)' prefix='$(prefix)'

# Headers of other projects count as the system's, so that their findings are not shown.
tidy: $(BUILT_SOURCES)
	cd $(top_srcdir) && git ls-files $${FILES:-'*.c'} | xargs -P "`nproc`" -n 1 sh -c \
	  'exec clang-tidy --quiet "$$0" -- -fno-caret-diagnostics -std=gnu11 -fopenmp -D_GNU_SOURCE -DHAVE_CONFIG_H \
	    -Isrc -Iinclude -Itests/unit -I$(abs_top_builddir)/src -I$(abs_top_builddir)/include \
	    -DSCT_BINDIR=\"\" -DSCT_LIBDIR=\"\" -DSCT_PKGLIBEXECDIR=\"\" \
	    $(patsubst -I%,-isystem%,$(MPI_CFLAGS) $(HDF5_CFLAGS) $(PAPI_CFLAGS) $(DW_CFLAGS) $(JANSSON_CFLAGS)) \
	    $(CUPTI_CFLAGS) -idirafter "$${ESMF_ROOT-/usr}/include"'
.PHONY: tidy

EXTRA_DIST += doc \
  build-aux/install-packages build-aux/quickstart \
  build-aux/spack_repo/sct/repo.yaml build-aux/spack_repo/sct/packages/sct/package.py \
  src/api/libsct.exports src/intercept/libsct-intercept.exports

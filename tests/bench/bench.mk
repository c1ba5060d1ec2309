# make bench runs every bench_*.py, and make bench ONLY=pair one of them.
ONLY = *
bench: all $(BENCHMARKS)
	@for script in $(srcdir)/tests/bench/bench_$(ONLY).py; do \
	  $(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_srcdir)/tests/e2e' $(PYTHON) "$$script" || exit; \
	done
.PHONY: bench

EXTRA_DIST += tests/bench/bench_costs.py tests/bench/bench_pair.py tests/bench/costs.c \
  tests/bench/figures.py tests/bench/floor.c tests/bench/pair.c tests/bench/pair_fortran.f90

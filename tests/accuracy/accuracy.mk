# make accuracy runs each case of tests/accuracy RUNS times. ONLY=sampling picks one file.
RUNS = 5
accuracy: all $(filter %/planted,$(check_PROGRAMS))
	@$(AM_TESTS_ENVIRONMENT) PYTHONPATH='$(abs_srcdir)/tests/e2e' \
	  $(PYTHON) $(srcdir)/tests/accuracy/trial.py '$(RUNS)' 'case_$(ONLY).py'
.PHONY: accuracy

EXTRA_DIST += $(srcdir)/tests/accuracy/*.py

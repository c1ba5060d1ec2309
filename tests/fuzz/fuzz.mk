# make fuzz needs Clang. Each parser's corpus and crashes are in tests/fuzz/work/PARSER.
FUZZ_SECONDS = 60
FUZZ_PARSERS = settings snapshot json baseline unwind

tests/fuzz/parsers: tests/fuzz/parsers.c $(MODEL_FILES) $(wildcard $(srcdir)/src/sources/unwind/*) \
  $(src_libcli_la_SOURCES) $(nodist_src_libcli_la_SOURCES)
	$(AM_V_GEN)$(MKDIR_P) tests/fuzz && \
	clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Isrc \
	  $(src_libcli_la_CPPFLAGS) $(PAPI_CFLAGS) $(MPI_CFLAGS) $(filter %.c,$^) -o $@ \
	  $(src_libmodel_la_LIBADD) $(HDF5_LIBS) $(JANSSON_LIBS) $(LIBS)

fuzz: tests/fuzz/parsers
	@for parser in $(FUZZ_PARSERS); do \
	  echo "Fuzzing $$parser for $(FUZZ_SECONDS) s" && \
	  $(MKDIR_P) tests/fuzz/work/$$parser/corpus && \
	  (cd tests/fuzz/work/$$parser && FUZZ_PARSER=$$parser ../../parsers -seed=1 -timeout=10 \
	    -max_len=16384 -max_total_time=$(FUZZ_SECONDS) -close_fd_mask=2 -verbosity=0 \
	    -print_final_stats=1 corpus $(abs_srcdir)/tests/fixtures) || exit; \
	done
.PHONY: fuzz

CLEANFILES += tests/fuzz/parsers
EXTRA_DIST += tests/fuzz/parsers.c

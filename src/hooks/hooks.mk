noinst_HEADERS = \
  src/hooks/annotations.h src/hooks/ranges.h \
  src/hooks/calls.h src/hooks/cuda.h src/hooks/gpu.h \
  src/hooks/hooks.h src/hooks/log.h src/hooks/program.h src/hooks/run_protocol.h src/hooks/threads.h

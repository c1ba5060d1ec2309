noinst_HEADERS = \
  src/hooks/annotations.h src/hooks/cuda.h src/hooks/gpu.h src/hooks/hooks.h \
  src/hooks/run_protocol.h

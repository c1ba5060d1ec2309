noinst_HEADERS = \
  src/hooks/hooks.h \
  src/hooks/run_protocol.h

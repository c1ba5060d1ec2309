src_libmodel_la_SOURCES += \
  src/profile/codec.c src/profile/codec.h \
  src/profile/core_wait.c \
  src/profile/details.c src/profile/details.h \
  src/profile/fields.c src/profile/fields.h \
  src/profile/fold.c src/profile/fold.h \
  src/profile/frames.c src/profile/frames.h \
  src/profile/function_parts.c src/profile/function_parts.h \
  src/profile/history.c src/profile/history.h \
  src/profile/rank_classes.c src/profile/rank_classes.h \
  src/profile/measures.c src/profile/measures.h \
  src/profile/merge.c src/profile/merge.h \
  src/profile/metrics.c src/profile/metrics.h \
  src/profile/names_hint.c \
  src/profile/number_set.c src/profile/number_set.h \
  src/profile/occupancy.c src/profile/occupancy.h \
  src/profile/order.c \
  src/profile/own_time.c src/profile/own_time.h \
  src/profile/owners.c src/profile/owners.h \
  src/profile/pack.c src/profile/pack.h \
  src/profile/process.c src/profile/process.h \
  src/profile/profile.c src/profile/profile.h \
  src/profile/ranks.c src/profile/ranks.h \
  src/profile/replayed.c src/profile/replayed.h \
  src/profile/select.c src/profile/select.h \
  src/profile/snapshot.c src/profile/snapshot.h \
  src/profile/threads.c \
  src/profile/unpack.c \
  src/profile/pop_inputs.c src/profile/pop_inputs.h \
  src/profile/view.c src/profile/view.h

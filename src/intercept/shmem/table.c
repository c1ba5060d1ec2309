/* Every OpenSHMEM 1.4 function that moves data or waits. The compiler checks each row against
 * <shmem.h>. */
#include "intercept/shmem/call.h"

#include <shmem.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists. */
/* clang-format off */

#define LIST(...) __VA_ARGS__

#define WRAP(result, name, role, bytes, peers, parameters, arguments)                              \
  SCT_WRAP_SHMEM(result, name, parameters) {                                                       \
    SCT_SAME_TYPE(name);                                                                           \
    static const struct sct_operation_type type = {#name, role, "shmem", SCT_STATE_MPI};           \
    __attribute__((cleanup(sct_shmem_leave))) struct sct_shmem_call call =                         \
        sct_shmem_enter(&type, bytes, peers, SCT_CALLER);                                          \
    return SCT_NEXT(name) arguments;                                                               \
  }

/* Operations on one other PE, without and with a twin that takes a context. */
#define PLAIN(result, name, role, bytes, parameters, arguments)                                    \
  WRAP(result, shmem_##name, role, bytes, 0, (LIST parameters, int pe), (LIST arguments, pe))
#define TWINS(result, name, role, bytes, parameters, arguments)                                    \
  PLAIN(result, name, role, bytes, parameters, arguments)                                          \
  PLAIN(result, ctx_##name, role, bytes, (shmem_ctx_t ctx, LIST parameters), (ctx, LIST arguments))

/* Collectives over an active set. */
#define ON_SET(name, role, bytes, parameters, arguments)                                           \
  WRAP(void, shmem_##name, role, bytes, pes,                                                       \
       (LIST parameters, int start, int stride, int pes, long *flags),                             \
       (LIST arguments, start, stride, pes, flags))

/* The sets of types. */
#define SIGNED(row, ...)                                                                           \
  row(int, int, __VA_ARGS__) row(long, long, __VA_ARGS__) row(longlong, long long, __VA_ARGS__)
#define UNSIGNED(row, ...)                                                                         \
  row(uint, unsigned, __VA_ARGS__) row(ulong, unsigned long, __VA_ARGS__)                          \
  row(ulonglong, unsigned long long, __VA_ARGS__)
#define FIXED(row, ...)                                                                            \
  row(int32, int32_t, __VA_ARGS__) row(int64, int64_t, __VA_ARGS__)                                \
  row(uint32, uint32_t, __VA_ARGS__) row(uint64, uint64_t, __VA_ARGS__)
#define REAL(row, ...) row(float, float, __VA_ARGS__) row(double, double, __VA_ARGS__)
#define INTEGER(row, ...) SIGNED(row, __VA_ARGS__) UNSIGNED(row, __VA_ARGS__)
#define BITWISE(row, ...) INTEGER(row, __VA_ARGS__) FIXED(row, __VA_ARGS__)
#define WAITABLE(row, ...)                                                                         \
  BITWISE(row, __VA_ARGS__) row(short, short, __VA_ARGS__) row(ushort, unsigned short, __VA_ARGS__)\
  row(size, size_t, __VA_ARGS__) row(ptrdiff, ptrdiff_t, __VA_ARGS__)
#define ANY(row, ...)                                                                              \
  WAITABLE(row, __VA_ARGS__) REAL(row, __VA_ARGS__) row(longdouble, long double, __VA_ARGS__)      \
  row(char, char, __VA_ARGS__) row(schar, signed char, __VA_ARGS__)                                \
  row(uchar, unsigned char, __VA_ARGS__) row(int8, int8_t, __VA_ARGS__)                            \
  row(int16, int16_t, __VA_ARGS__) row(uint8, uint8_t, __VA_ARGS__)                                \
  row(uint16, uint16_t, __VA_ARGS__)
#define REDUCIBLE(row, ...) SIGNED(row, __VA_ARGS__) row(short, short, __VA_ARGS__)
#define ORDERED(row, ...)                                                                          \
  REDUCIBLE(row, __VA_ARGS__) REAL(row, __VA_ARGS__) row(longdouble, long double, __VA_ARGS__)
#define NUMBER(row, ...)                                                                           \
  ORDERED(row, __VA_ARGS__) row(complexf, float _Complex, __VA_ARGS__)                             \
  row(complexd, double _Complex, __VA_ARGS__)

/* Puts and gets. */
#define BLOCK(name, T, width)                                                                      \
  TWINS(void, name, "rma", n * (width), (T *to, const T *from, size_t n), (to, from, n))           \
  TWINS(void, name##_nbi, "rma", n * (width), (T *to, const T *from, size_t n), (to, from, n))
#define STRIDED(name, T, width)                                                                    \
  TWINS(void, name, "rma", n * (width),                                                            \
        (T *to, const T *from, ptrdiff_t to_step, ptrdiff_t from_step, size_t n),                  \
        (to, from, to_step, from_step, n))
#define TYPED(t, T, way) BLOCK(t##_##way, T, sizeof(T)) STRIDED(t##_i##way, T, sizeof(T))
#define SIZED(way, bits) BLOCK(way##bits, void, bits / 8) STRIDED(i##way##bits, void, bits / 8)
#define TRANSFERS(way)                                                                             \
  ANY(TYPED, way) BLOCK(way##mem, void, 1)                                                         \
  SIZED(way, 8) SIZED(way, 16) SIZED(way, 32) SIZED(way, 64) SIZED(way, 128)

TRANSFERS(put)
TRANSFERS(get)

/* Single elements, by the shape of the call. `form` is PLAIN or TWINS. */
#define LOAD(t, T, form, name, role) form(T, t##_##name, role, sizeof(T), (const T *at), (at))
#define STORE(t, T, form, name, role)                                                              \
  form(void, t##_##name, role, sizeof(T), (T *at, T value), (at, value))
#define EXCHANGE(t, T, form, name)                                                                 \
  form(T, t##_##name, "atomic", sizeof(T), (T *at, T value), (at, value))
#define COMPARE(t, T, form, name)                                                                  \
  form(T, t##_##name, "atomic", sizeof(T), (T *at, T old, T value), (at, old, value))
#define STEP(t, T, form, name) form(void, t##_##name, "atomic", sizeof(T), (T *at), (at))
#define FETCH_STEP(t, T, form, name) form(T, t##_##name, "atomic", sizeof(T), (T *at), (at))

ANY(STORE, TWINS, p, "rma")
ANY(LOAD, TWINS, g, "rma")

#define MOVES(set, form, fetch, store, swap)                                                       \
  set(LOAD, form, fetch, "atomic") set(STORE, form, store, "atomic") set(EXCHANGE, form, swap)

MOVES(INTEGER, TWINS, atomic_fetch, atomic_set, atomic_swap)
MOVES(REAL, TWINS, atomic_fetch, atomic_set, atomic_swap)
INTEGER(COMPARE, TWINS, atomic_compare_swap)
INTEGER(STORE, TWINS, atomic_add, "atomic")
INTEGER(EXCHANGE, TWINS, atomic_fetch_add)
INTEGER(STEP, TWINS, atomic_inc)
INTEGER(FETCH_STEP, TWINS, atomic_fetch_inc)
BITWISE(STORE, TWINS, atomic_and, "atomic")
BITWISE(STORE, TWINS, atomic_or, "atomic")
BITWISE(STORE, TWINS, atomic_xor, "atomic")
BITWISE(EXCHANGE, TWINS, atomic_fetch_and)
BITWISE(EXCHANGE, TWINS, atomic_fetch_or)
BITWISE(EXCHANGE, TWINS, atomic_fetch_xor)

/* The atomics of OpenSHMEM 1.3. */
MOVES(SIGNED, PLAIN, fetch, set, swap)
MOVES(REAL, PLAIN, fetch, set, swap)
SIGNED(COMPARE, PLAIN, cswap)
SIGNED(STORE, PLAIN, add, "atomic")
SIGNED(EXCHANGE, PLAIN, fadd)
SIGNED(STEP, PLAIN, inc)
SIGNED(FETCH_STEP, PLAIN, finc)

/* Waits and locks. */
#define WATCH(t, T, result, name)                                                                  \
  WRAP(result, shmem_##t##_##name, "wait", 0, 0, (volatile T *at, int how, T value),               \
       (at, how, value))
#define AWAIT(t, T, name)                                                                          \
  WRAP(void, shmem_##t##_##name, "wait", 0, 0, (volatile T *at, T value), (at, value))

WAITABLE(WATCH, void, wait_until)
WAITABLE(WATCH, int, test)
REDUCIBLE(AWAIT, wait)
WRAP(void, shmem_wait, "wait", 0, 0, (volatile long *at, long value), (at, value))
WRAP(void, shmem_quiet, "wait", 0, 0, (void), ())
WRAP(void, shmem_fence, "wait", 0, 0, (void), ())
WRAP(void, shmem_ctx_quiet, "wait", 0, 0, (shmem_ctx_t ctx), (ctx))
WRAP(void, shmem_ctx_fence, "wait", 0, 0, (shmem_ctx_t ctx), (ctx))
WRAP(void, shmem_set_lock, "wait", 0, 0, (volatile long *lock), (lock))
WRAP(int, shmem_test_lock, "wait", 0, 0, (volatile long *lock), (lock))
WRAP(void, shmem_clear_lock, "atomic", 0, 0, (volatile long *lock), (lock))

/* Collectives. */
#define BARRIER(name, of_some)                                                                     \
  WRAP(void, shmem_##name##_all, "barrier", 0, sct_shmem_pes, (void), ())                          \
  WRAP(void, shmem_##of_some, "barrier", 0, pes, (int start, int stride, int pes, long *flags),    \
       (start, stride, pes, flags))
#define SHARE(name, bits)                                                                          \
  ON_SET(name##bits, "all2all", n * (bits / 8), (void *to, const void *from, size_t n),            \
         (to, from, n))
#define COLLECTIVES(bits)                                                                          \
  SHARE(collect, bits) SHARE(fcollect, bits) SHARE(alltoall, bits)                                 \
  ON_SET(broadcast##bits, "one2all", n * (bits / 8),                                               \
         (void *to, const void *from, size_t n, int root), (to, from, n, root))                    \
  ON_SET(alltoalls##bits, "all2all", n * (bits / 8),                                               \
         (void *to, const void *from, ptrdiff_t to_step, ptrdiff_t from_step, size_t n),           \
         (to, from, to_step, from_step, n))
#define REDUCE(t, T, how)                                                                          \
  WRAP(void, shmem_##t##_##how##_to_all, "all2all", (size_t)n * sizeof(T), pes,                    \
       (T *to, const T *from, int n, int start, int stride, int pes, T *work, long *flags),        \
       (to, from, n, start, stride, pes, work, flags))

BARRIER(barrier, barrier)
/* In Open MPI 5 this name is a macro, which also takes the teams of OpenSHMEM 1.5. */
#ifdef shmem_sync
BARRIER(sync, sync_deprecated)
#else
BARRIER(sync, sync)
#endif
COLLECTIVES(32)
COLLECTIVES(64)
REDUCIBLE(REDUCE, and)
REDUCIBLE(REDUCE, or)
REDUCIBLE(REDUCE, xor)
ORDERED(REDUCE, min)
ORDERED(REDUCE, max)
NUMBER(REDUCE, sum)
NUMBER(REDUCE, prod)

/* Each of these holds a barrier. */
#define HEAP(result, name, parameters, arguments)                                                  \
  WRAP(result, shmem_##name, "other collective", 0, sct_shmem_pes, parameters, arguments)

HEAP(void *, malloc, (size_t size), (size))
HEAP(void *, calloc, (size_t count, size_t size), (count, size))
HEAP(void *, align, (size_t alignment, size_t size), (alignment, size))
HEAP(void *, realloc, (void *old, size_t size), (old, size))
HEAP(void, free, (void *old), (old))

/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

/* The twin of the kernels in io.jmpi.core.reduce. Integers wrap, a NaN is the canonical one, and -0 is less than +0. */
#include "natives.h"

/* The constants of Boards. */
enum { SUM, PRODUCT, MINIMUM, MAXIMUM, AND, OR, XOR };

#define VECTOR_BYTES 32
#define VECTOR(type, bytes) type __attribute__((vector_size(bytes), aligned(1), may_alias))
#define SELECT(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))

/* An expression sees the operands as a and b, their bits as x and y, and yields bits. */
#define LOOP(type, bitsType, width, expression)                            \
  for (; bytes - at >= (width); at += (width)) {                           \
    typedef VECTOR(type, width) values;                                    \
    typedef VECTOR(bitsType, width) bits;                                  \
    values a = *(const values *)(left + at), b = *(const values *)(right + at); \
    bits x __attribute__((unused)) = (bits)a, y __attribute__((unused)) = (bits)b; \
    *(bits *)(into + at) = (expression);                                   \
  }

#define CASE(name, type, bitsType, expression)     \
  case name:                                       \
    LOOP(type, bitsType, VECTOR_BYTES, expression) \
    LOOP(type, bitsType, sizeof(type), expression) \
    break;

#define INTEGERS(type, wrapping)                              \
  switch (operator) {                                         \
    CASE(SUM, type, wrapping, x + y)                          \
    CASE(PRODUCT, type, wrapping, x * y)                      \
    CASE(MINIMUM, type, wrapping, SELECT((bits)(a < b), x, y)) \
    CASE(MAXIMUM, type, wrapping, SELECT((bits)(a > b), x, y)) \
    CASE(AND, type, wrapping, x & y)                          \
    CASE(OR, type, wrapping, x | y)                           \
    CASE(XOR, type, wrapping, x ^ y)                          \
  }

#define COMPUTED(result, nan) SELECT((bits)((result) != (result)), nan, (bits)(result))
#define CHOSEN(choice, nan) SELECT((bits)(a != a) | (bits)(b != b), nan, choice)

/* Of two equal values, only zeros differ in their bits. */
#define FRACTIONS(type, bitsType, nan)                                                                 \
  switch (operator) {                                                                                  \
    CASE(SUM, type, bitsType, COMPUTED(a + b, nan))                                                    \
    CASE(PRODUCT, type, bitsType, COMPUTED(a * b, nan))                                                \
    CASE(MINIMUM, type, bitsType, CHOSEN(SELECT((bits)(a < b), x, y) | ((bits)(a == b) & x), nan))     \
    CASE(MAXIMUM, type, bitsType, CHOSEN(SELECT((bits)(a > b), x, y) & (~(bits)(a == b) | x), nan))    \
  }

static inline __attribute__((always_inline)) void loops(int operator, enum kind kind, const char *left, const char *right,
                                                        char *into, size_t bytes) {
  size_t at = 0;
  switch (kind) {
    case INT: INTEGERS(int32_t, uint32_t) break;
    case LONG: INTEGERS(int64_t, uint64_t) break;
    case FLOAT: FRACTIONS(float, uint32_t, 0x7fc00000u) break;
    default: FRACTIONS(double, uint64_t, UINT64_C(0x7ff8000000000000))
  }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void wideLoops(int operator, enum kind kind, const char *left, const char *right,
                                                      char *into, size_t bytes) {
  loops(operator, kind, left, right, into, bytes);
}
#endif

void reduce(int operator, enum kind kind, const char *left, const char *right, char *into, size_t bytes) {
#ifdef __x86_64__
  if (bytes >= VECTOR_BYTES && __builtin_cpu_supports("avx2")) {
    wideLoops(operator, kind, left, right, into, bytes);
    return;
  }
#endif
  loops(operator, kind, left, right, into, bytes);
}

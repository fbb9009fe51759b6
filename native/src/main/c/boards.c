/* The twin of io.jmpi.core.shm.Board, which explains the layout and the ordering. */
#include "natives.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#define DEPTH 16
#define CAPACITY 248
#define SIGNATURE_BITS 51

/* The constants of SharedMemory. From 0 on, a way of collecting is the root of a broadcast. */
enum { CONCATENATE = -1, SUM = -2, PRODUCT = -3, MINIMUM = -4, MAXIMUM = -5 };

union data {
  char bytes[CAPACITY];
  int32_t ints[CAPACITY / 4];
  int64_t longs[CAPACITY / 8];
  float floats[CAPACITY / 4];
  double doubles[CAPACITY / 8];
};

struct post {
  _Atomic uint64_t head;
  union data data;
};

struct board {
  int64_t size, rank;
  struct {
    struct post *sheet;
    void *doorbell;
  } members[];
};

static struct post *postOf(const struct board *board, int64_t member, uint64_t head) {
  return &board->members[member].sheet[(head >> SIGNATURE_BITS) % DEPTH];
}

static bool hasPosted(const struct post *post, uint64_t head) {
  uint64_t round = head >> SIGNATURE_BITS << SIGNATURE_BITS;
  return (int64_t)(atomic_load_explicit(&post->head, memory_order_acquire) - round) >= 0;
}

static void wakeSleepers(const struct board *board) {
  atomic_thread_fence(memory_order_seq_cst);
  for (int64_t member = 0; member < board->size; member++) {
    if (isSleeping(board->members[member].doorbell)) ringDoorbell(board->members[member].doorbell, true);
  }
}

/* Integers wrap, a NaN is the canonical one, and -0 is less than +0: the bits are those that Java's twin yields. */
#define INTEGERS(field, unsigned_type)                                      \
  for (size_t i = 0; i < bytes / sizeof into->field[0]; i++) {              \
    __typeof__(into->field[0]) a = into->field[i], b = other->field[i];     \
    into->field[i] = how == SUM       ? (unsigned_type)a + (unsigned_type)b \
                     : how == PRODUCT ? (unsigned_type)a * (unsigned_type)b \
                                      : (unsigned_type)((a < b) == (how == MINIMUM) ? a : b); \
  }
#define FRACTIONS(field)                                                                \
  for (size_t i = 0; i < bytes / sizeof into->field[0]; i++) {                          \
    __typeof__(into->field[0]) a = into->field[i], b = other->field[i], c;              \
    bool less = a < b || (a == b && signbit(a));                                        \
    c = how == SUM ? a + b : how == PRODUCT ? a * b : less == (how == MINIMUM) ? a : b; \
    into->field[i] = isnan(a) || isnan(b) || isnan(c) ? NAN : c;                        \
  }

static void combine(int how, enum kind kind, union data *into, const union data *other, size_t bytes) {
  switch (kind) {
    case INT: INTEGERS(ints, uint32_t) break;
    case LONG: INTEGERS(longs, uint64_t) break;
    case FLOAT: FRACTIONS(floats) break;
    default: FRACTIONS(doubles)
  }
}

/* Whether the members from first to before end have posted the same head. */
static bool awaitPosts(const struct board *board, uint64_t head, int64_t first, int64_t end, struct spin spin) {
  for (int64_t member = first; member < end; member++) {
    const struct post *post = postOf(board, member, head);
    while (!hasPosted(post, head)) {
      if (!spinOn(&spin)) return false;
    }
    if (atomic_load_explicit(&post->head, memory_order_relaxed) != head) return false;
  }
  return true;
}

NATIVE_OF(SharedMemory, jlong, meet, jlong address, jlong head, jint how, jint kind, jint bytes, jarray in,
          jlong inOffset, jarray out, jlong outOffset, jint spinNanos) {
  const struct board *board = pointer(address);
  bool broadcast = how >= 0;
  union data data;
  if (spinNanos >= 0) {
    struct post *own = postOf(board, board->rank, head);
    if (!in) {
      own->data.longs[0] = inOffset;
    } else if (!broadcast || how == board->rank) {
      /* Readers poll the line, so it is written in one go. */
      copyFromArray(env, in, kind, inOffset, &data, bytes);
      memcpy(&own->data, &data, bytes);
    }
    atomic_store_explicit(&own->head, head, memory_order_release);
  }
  struct spin spin = {.nanos = spinNanos};
  bool met = awaitPosts(board, head, broadcast ? how : 0, broadcast ? how + 1 : board->size, spin);
  if (spinNanos >= 0) wakeSleepers(board);
  if (!met) return UNMET;
  if (how == CONCATENATE) {
    for (int64_t member = 0; member < board->size && bytes > 0; member++) {
      copyToArray(env, &postOf(board, member, head)->data, out, kind, outOffset + member * bytes, bytes);
    }
    return 0;
  }
  const union data *first = &postOf(board, broadcast ? how : 0, head)->data;
  if (out) memcpy(&data, first, bytes);
  else data.longs[0] = first->longs[0];
  for (int64_t member = 1; member < board->size && !broadcast; member++) {
    combine(how, kind, &data, &postOf(board, member, head)->data, bytes);
  }
  if (!out) return data.longs[0];
  if (how != board->rank) copyToArray(env, &data, out, kind, outOffset, bytes);
  return 0;
}

NATIVE_OF(SharedMemory, jlong, load, jlong address) {
  return atomic_load_explicit((_Atomic int64_t *)pointer(address), memory_order_acquire);
}

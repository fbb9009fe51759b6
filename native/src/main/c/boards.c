/* The twin of BoardInterpreter in io.jmpi.core.operation. Sheet and BoardProgram explain the layouts and the ordering. */
#include "natives.h"

#include <string.h>

#define DEPTH 32
#define QUARTERS 4
#define INLINE_BYTES 48
#define TYPE_MASK ((1 << 18) - 1)
#define PIECES_PER_CALL 64
#define PREFETCHED_BYTES 8192

/* How long a waiting rank does not look for frames. Where ranks take turns on a core, each look costs cache misses. */
#define BLIND_NANOS 10000
#define CROWDED_BLIND_NANOS 100000

/* The constants of Boards and BoardProgram. */
#define RESUME (-1)
#define ONE_ARRAY (1 << 8)
enum { FINISHED, PAUSED, AWAITS_POST, AWAITS_READER, MISFIT };
enum { OPEN, ADVANCE, AWAIT, COPY, REDUCE, DECLARE, EXPECT };
enum { INPUT, OUTPUT, SCRATCH, DRAFT, FIRST_POST };
enum { INLINE = 1, COUNTS_VARY = 2 };

struct slot {
  _Atomic int64_t round;
  int64_t signature;
  union {
    char data[INLINE_BYTES];
    struct {
      int64_t position, amount;
    };
  };
};

struct cursor {
  int64_t round, readByAll, position, lastRounds[QUARTERS];
  int64_t move, piece, pieces, signature, draft;
  int64_t state, awaitedMember, awaitedRound, word;
  char inlineDraft[INLINE_BYTES];
};

struct sheet {
  _Alignas(128) int64_t owner;
  _Alignas(128) _Atomic int64_t read;
  _Alignas(128) struct cursor cursor;
  _Alignas(2048) struct slot slots[DEPTH];
  char data[];
};
_Static_assert(offsetof(struct sheet, cursor.inlineDraft) == 384 && offsetof(struct sheet, data) == 4096, "the layout of Sheet");

struct board {
  int64_t size, rank, postBytes;
  void *inbox;
  uint64_t lanes;
  struct {
    struct sheet *sheet;
    struct doorbell *doorbell;
  } members[];
};

struct move {
  int64_t kind, bytes, reach, left, right, into;
};

struct program {
  int64_t length, postBytes, stride, pieces, amount, flags;
  struct move moves[];
};

struct run {
  const struct board *board;
  const struct program *program;
  struct sheet *own;
  char *areas[DRAFT];
  int spinNanos, lingerNanos;
  /* Whether this rank has stored something for which another may sleep. */
  bool hasNews;
  const _Atomic int64_t *awaited;
  /* Without an input array, the input is in the output's or is the word at inOffset. Without an output array, it is the cursor's. */
  JNIEnv *env;
  jarray in, out;
  jlong inOffset, outOffset;
  bool oneArray;
  char *inElements, *outElements;
};

static inline bool pinArrays(struct run *run) {
  JNIEnv *env = run->env;
  run->inElements = run->in ? (*env)->GetPrimitiveArrayCritical(env, run->in, NULL) : NULL;
  run->outElements = run->out ? (*env)->GetPrimitiveArrayCritical(env, run->out, NULL) : NULL;
  run->areas[INPUT] = run->in ? run->inElements + run->inOffset : run->oneArray ? run->outElements + run->inOffset : (char *)&run->inOffset;
  run->areas[OUTPUT] = run->out ? run->outElements + run->outOffset : (char *)&run->own->cursor.word;
  return (!run->in || run->inElements) && (!run->out || run->outElements);
}

static inline void unpinArrays(struct run *run) {
  if (run->outElements) unpin(run->env, run->out, run->outElements, 0);
  if (run->inElements) unpin(run->env, run->in, run->inElements, JNI_ABORT);
}

static void announce(struct run *run) {
  if (!run->hasNews) return;
  run->hasNews = false;
  atomic_thread_fence(memory_order_seq_cst);
  for (int64_t member = 0; member < run->board->size; member++) {
    struct doorbell *bell = run->board->members[member].doorbell;
    if (member == run->board->rank || !(bell->dozing & 1 || bell->sleeping)) continue;
    /* A member says whom it awaits before the fence with which it falls asleep. */
    const volatile int64_t *awaited = &run->board->members[member].sheet->cursor.awaitedMember;
    if (bell->sleeping || *awaited == run->board->rank) wakeIfAsleep(bell);
  }
}

static bool hasCome(const struct run *run) {
  return atomic_load_explicit(run->awaited, memory_order_acquire) >= run->own->cursor.awaitedRound;
}

static bool shouldStop(void *subject, int64_t waitedNanos) {
  const struct run *run = subject;
  return hasCome(run) || (waitedNanos > (run->spinNanos ? BLIND_NANOS : CROWDED_BLIND_NANOS) && hasFrame(run->board->inbox, run->board->lanes));
}

/* The fence of an announcement would wait for the post's line, so it comes after the first turns. */
static __attribute__((noinline)) bool awaitLate(struct run *run, const _Atomic int64_t *word, int64_t member, int64_t round) {
  run->awaited = word;
  run->own->cursor.awaitedMember = member;
  run->own->cursor.awaitedRound = round;
  for (int turns = run->spinNanos > 0 ? 32 : 0; turns > 0; turns--) {
    spinWait();
    if (hasCome(run)) return true;
  }
  announce(run);
  struct doorbell *bell = run->board->members[run->board->rank].doorbell;
  if (!run->lingerNanos || !bell->displaced) idle(bell, shouldStop, run, run->spinNanos, run->spinNanos);
  if (!run->lingerNanos || shouldStop(run, run->spinNanos)) return hasCome(run);
  unpinArrays(run); /* some collectors wait for a pin's end */
  idle(bell, shouldStop, run, 0, run->lingerNanos);
  return pinArrays(run) && hasCome(run);
}

static bool await(struct run *run, const _Atomic int64_t *word, int64_t member, int64_t round) {
  return atomic_load_explicit(word, memory_order_acquire) >= round || awaitLate(run, word, member, round);
}

static bool awaitReaders(struct run *run, int64_t round) {
  struct cursor *cursor = &run->own->cursor;
  if (cursor->readByAll >= round) return true;
  int64_t least = INT64_MAX;
  for (int64_t member = 0; member < run->board->size; member++) {
    const _Atomic int64_t *word = &run->board->members[member].sheet->read;
    if (!await(run, word, member, round)) return false;
    int64_t read = atomic_load_explicit(word, memory_order_acquire);
    least = read < least ? read : least;
  }
  cursor->readByAll = least;
  return true;
}

static bool openDraft(struct run *run) {
  struct cursor *cursor = &run->own->cursor;
  int64_t round = cursor->round + 1, quarter = run->board->postBytes, bytes = run->program->postBytes;
  if (!awaitReaders(run, round - DEPTH)) return false;
  if (run->program->flags & INLINE) {
    cursor->draft = 0;
    return true;
  }
  int64_t position = cursor->position;
  if ((position & (quarter - 1)) + bytes > quarter) position = (position + quarter) & -quarter;
  position &= QUARTERS * quarter - 1;
  int64_t *lastRound = &cursor->lastRounds[position / quarter];
  if ((position & (quarter - 1)) == 0 && !awaitReaders(run, *lastRound)) return false;
  *lastRound = round;
  cursor->draft = position;
  cursor->position = position + bytes;
  return true;
}

static void markRead(struct run *run) {
  atomic_store_explicit(&run->own->read, run->own->cursor.round, memory_order_release);
  run->hasNews = true;
}

/* Readers poll the slot, so it is written in one go. */
static void advance(struct run *run) {
  struct cursor *cursor = &run->own->cursor;
  if (cursor->draft >= 0) {
    struct slot *slot = &run->own->slots[(cursor->round + 1) & (DEPTH - 1)];
    if (run->program->flags & INLINE) {
      memcpy(slot->data, cursor->inlineDraft, INLINE_BYTES);
    } else {
      slot->position = cursor->draft;
      slot->amount = run->program->flags & COUNTS_VARY ? run->program->pieces : run->program->amount;
    }
    slot->signature = cursor->signature;
    atomic_store_explicit(&slot->round, cursor->round + 1, memory_order_release);
    cursor->draft = -1;
  }
  markRead(run);
  cursor->round++;
}

static struct slot *slotOf(const struct run *run, int64_t member) {
  return &run->board->members[member].sheet->slots[run->own->cursor.round & (DEPTH - 1)];
}

/* Takes only what is plainly right. Java looks at the rest. */
static bool accept(struct run *run, const struct slot *slot, int64_t wanted) {
  struct cursor *cursor = &run->own->cursor;
  if (atomic_load_explicit(&slot->round, memory_order_relaxed) != cursor->round) return false;
  if (slot->signature != wanted && slot->signature != (wanted & ~TYPE_MASK)) return false;
  if (run->program->flags & COUNTS_VARY) {
    cursor->pieces = slot->amount > cursor->pieces ? slot->amount : cursor->pieces;
    return true;
  }
  cursor->signature |= slot->signature;
  return run->program->flags & INLINE || slot->amount == run->program->amount;
}

static inline char *locate(const struct run *run, int64_t place) {
  struct cursor *cursor = &run->own->cursor;
  int64_t area = place & 0xffff, offset = place >> 16;
  if (area < DRAFT) return run->areas[area] + offset + cursor->piece * run->program->stride;
  bool isInline = run->program->flags & INLINE;
  if (area == DRAFT) return (isInline ? cursor->inlineDraft : run->own->data + cursor->draft) + offset;
  struct slot *slot = slotOf(run, area - FIRST_POST);
  return (isInline ? slot->data : run->board->members[area - FIRST_POST].sheet->data + slot->position) + offset;
}

/* A lone rank in place copies its data onto itself. */
static inline void copy(char *into, const char *from, size_t bytes) {
  if (bytes == 8) memmove(into, from, 8);
  else if (into != from) copyLines(into, from, bytes);
}

static int interpret(struct run *run, int64_t wanted, int operator) {
  const struct program *program = run->program;
  struct cursor *cursor = &run->own->cursor;
  for (int left = PIECES_PER_CALL; cursor->piece < cursor->pieces; cursor->piece++, cursor->move = 0) {
    if (left-- == 0) return PAUSED;
    announce(run);
    for (; cursor->move < program->length; cursor->move++) {
      const struct move *move = &program->moves[cursor->move];
      int64_t bytes = move->reach - cursor->piece * program->stride;
      bytes = bytes < move->bytes ? bytes : move->bytes;
      switch (move->kind) {
        case OPEN:
          if (!openDraft(run)) return AWAITS_READER;
          break;
        case ADVANCE: advance(run); break;
        case AWAIT:
          if (!await(run, &slotOf(run, move->left)->round, move->left, cursor->round)) return AWAITS_POST;
          if (!accept(run, slotOf(run, move->left), wanted)) return MISFIT;
          break;
        case COPY:
          if (bytes > 0) copy(locate(run, move->into), locate(run, move->left), bytes);
          break;
        case REDUCE:
          if (bytes > 0) {
            reduce(operator >> 4 & 15, operator & 15, locate(run, move->left), locate(run, move->right), locate(run, move->into), bytes);
          }
          break;
        case DECLARE:
          if (cursor->piece == 0) memcpy(locate(run, move->into), &move->bytes, 8);
          break;
        default:
          if (cursor->piece == 0 && memcmp(locate(run, move->left), &move->bytes, 8)) return MISFIT;
      }
    }
    markRead(run);
  }
  return FINISHED;
}

/* The lines that a call like this one will fill next are in their last readers' caches, and its post would wait for them. */
static void prefetchNextDraft(const struct run *run) {
  if (run->program->flags & INLINE) return;
  int64_t quarter = run->board->postBytes, position = run->own->cursor.position & (QUARTERS * quarter - 1);
  int64_t bytes = run->program->postBytes < PREFETCHED_BYTES ? run->program->postBytes : PREFETCHED_BYTES;
  if ((position & (quarter - 1)) + bytes <= quarter) prefetchForWriting(run->own->data + position, bytes / 64);
}

NATIVE_OF(Boards, jlong, run, jlong boardAddress, jlong program, jlong given, jlong wanted, jint operator, jarray in,
          jlong inOffset, jarray out, jlong outOffset, jlong scratch, jint spinNanos, jint lingerNanos) {
  const struct board *board = pointer(boardAddress);
  struct run run = {board, pointer(program), board->members[board->rank].sheet, {[SCRATCH] = pointer(scratch)}, spinNanos, lingerNanos,
                    .env = env, .in = in, .out = out, .inOffset = inOffset, .outOffset = outOffset, .oneArray = operator & ONE_ARRAY};
  struct cursor *cursor = &run.own->cursor;
  if (given != RESUME) {
    cursor->move = cursor->piece = 0;
    cursor->pieces = run.program->pieces;
    cursor->signature = given;
    cursor->draft = -1;
  }
  cursor->word = outOffset;
  cursor->state = pinArrays(&run) ? interpret(&run, wanted, operator) : MISFIT;
  announce(&run);
  unpinArrays(&run);
  prefetchNextDraft(&run);
  return cursor->state != FINISHED ? UNMET : out ? 0 : cursor->word;
}

NATIVE_OF(Boards, jboolean, await, jlong boardAddress, jlong word, jlong round, jint spinNanos, jint lingerNanos) {
  const struct board *board = pointer(boardAddress);
  struct sheet *own = board->members[board->rank].sheet;
  struct run run = {board, NULL, own, .spinNanos = spinNanos, .lingerNanos = lingerNanos, .hasNews = true};
  return await(&run, pointer(word), own->cursor.awaitedMember, round);
}

NATIVE_OF(SharedMemory, jlong, load, jlong address) {
  return atomic_load_explicit((_Atomic int64_t *)pointer(address), memory_order_acquire);
}

/* How a thread that waits gives up its core. io.jmpi.core.progress.Yields explains the rule. */
#include "natives.h"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LONELY_YIELD_NANOS 2000
#define LOST_SLICE_NANOS 700000
#define DEBT_PER_LOSS 8
#define TOLERATED_DEBT 24
#define MOST_DEBT 56
#define LONGEST_DOZING_NANOS 1000000000

int64_t clockNanos(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Threads of the rank may race here, since these are only hints. */
static void noteLastYield(struct doorbell *bell, int64_t nanos, int64_t end) {
  int debt = bell->debt;
  if (nanos <= LOST_SLICE_NANOS) {
    if (debt > 0) atomic_store_explicit(&bell->debt, debt - 1, memory_order_relaxed);
    return;
  }
  bell->debt = debt = debt + DEBT_PER_LOSS < MOST_DEBT ? debt + DEBT_PER_LOSS : MOST_DEBT;
  int64_t dozing = nanos * (debt - TOLERATED_DEBT);
  if (dozing > 0 && bell->mayDoze) bell->dozeUntil = end + (dozing < LONGEST_DOZING_NANOS ? dozing : LONGEST_DOZING_NANOS);
}

/* The word is odd while threads may doze, and a waker adds 1. It stays odd afterwards, since another thread may doze on it too. */
static void doze(struct doorbell *bell, bool (*shouldStop)(void *, int64_t), void *subject, int64_t nanos) {
  uint32_t seen = atomic_fetch_or(&bell->dozing, 1) | 1;
  atomic_thread_fence(memory_order_seq_cst);
  if (!shouldStop(subject, INT64_MAX)) {
    syscall(SYS_futex, &bell->dozing, FUTEX_WAIT, seen, &(struct timespec){0, nanos}, NULL, 0);
  }
}

bool idle(struct doorbell *bell, bool (*shouldStop)(void *, int64_t), void *subject, int spinNanos, int nanos) {
  if (nanos <= 0) return bell->displaced;
  if (nanos > spinNanos && atomic_load_explicit(&bell->displaced, memory_order_relaxed)) spinNanos = 0;
  bool dozed = false;
  for (int64_t start = clockNanos(), now = start, yieldNanos = 0;;) {
    if (shouldStop(subject, dozed ? INT64_MAX : now - start)) {
      if (yieldNanos) noteLastYield(bell, yieldNanos, now);
      break;
    }
    if (now - start >= nanos) break;
    int64_t then = now;
    bool yields = now - start >= spinNanos && now >= bell->dozeUntil;
    if (yields) {
      sched_yield();
    } else if (now - start < spinNanos) {
      spinWait();
    } else {
      doze(bell, shouldStop, subject, nanos - (now - start));
      dozed = true;
    }
    now = clockNanos();
    yieldNanos = yields ? now - then : 0;
    if (yields) {
      bool displaced = yieldNanos > LONELY_YIELD_NANOS && (yieldNanos <= LOST_SLICE_NANOS || !bell->mayDoze);
      atomic_store_explicit(&bell->displaced, displaced, memory_order_relaxed);
    }
  }
  return bell->displaced;
}

NATIVE_OF(SharedMemory, void, allowDozing, jlong doorbell, jboolean always) {
  struct doorbell *bell = pointer(doorbell);
  bell->mayDoze = true;
  bell->dozeUntil = always ? INT64_MAX : 0;
}
